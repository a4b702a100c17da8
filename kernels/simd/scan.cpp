#include "kernels/simd/scan.hpp"

#include <algorithm>

#include "kernels/pixel_arithmetic.hpp"
#include "kernels/skip_rule.hpp"
#include "kernels/window_arithmetic.hpp"

#include "kernels/simd/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/scan.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd/exact-inl.hpp"
#include "kernels/simd/filter-inl.hpp"
#include "kernels/simd/pack-inl.hpp"
#include "kernels/simd/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {
namespace {

// Windows that wait for a stage until there are enough to fill a vector.
class Queue {
 public:
  // Appends the `lanes` of a vector of windows, whose 32-bit halves `windows_from(first lane)` gives.
  template <class WindowsFrom>
  HWY_INLINE void push(LaneSet lanes, WindowsFrom windows_from) {
    if (windows_.size() < size_ + kLanes) windows_.resize(2 * (size_ + kLanes));
    for (const int first : {0, kHalfLanes}) {
      const LaneSet half = lanes >> first & first_lanes(kHalfLanes);
      hn::StoreU(hn::Compress(windows_from(first), to_mask(kI32, half)), kI32, &windows_[size_]);
      size_ += std::popcount(half);
    }
  }

  // Up to a vector of them. A whole vector can be read there until the next push.
  std::span<const int> pop() {
    const std::size_t count = std::min<std::size_t>(size_, kLanes);
    size_ -= count;
    return std::span(windows_).subspan(size_, count);
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::vector<int> windows_;
  std::size_t size_ = 0;
};

// Scans a band from left to right in tiles, and a tile in blocks that fit the first cache. A block goes
// through the filter as vectors of neighbours while these are well filled. What is left of them is queued,
// and packed.
class BandScanner {
 public:
  BandScanner(const Plan& plan, const GreyPlane& image, int max_height)
      : exact_(*plan.cascade),
        plan_(&plan),
        tile_(plan, image, max_height),
        filter_(plan),
        packed_(plan),
        queues_(plan.stages.size() + 1) {}

  void scan(const Level& level, const Band& band) {
    skips_next_.assign(band.rows, 0);
    const int tiles = (level.columns * level.step + kTileWidth - 1) / kTileWidth;
    const int tile_columns = round_up((level.columns + tiles - 1) / tiles, kBlockColumns);
    for (int first_column = 0; first_column < level.columns; first_column += tile_columns) {
      const int columns = std::min(tile_columns, level.columns - first_column);
      tile_.start(level, band, first_column, columns);
      for (int row = 0; row < band.rows; row += kBlockRows) {
        const int end_row = std::min(row + kBlockRows, band.rows);
        tile_.extend_to(end_row);
        for (int column = 0; column < columns; column += kBlockColumns) {
          scan_block(row, end_row, column, std::min(column + kBlockColumns, columns));
        }
        run_queues(end_row == band.rows);
      }
    }
  }

  std::vector<Hit> take_hits() && { return std::move(hits_); }

 private:
  using RowBits = std::uint64_t;
  static constexpr int kBlockColumns = std::numeric_limits<RowBits>::digits;
  static constexpr int kBlockRows = 32;
  static constexpr int kBlockVectors = kBlockRows * kBlockColumns / kLanes;

  // Branches on what the image holds would be mispredicted, so lists grow by conditional steps.
  HWY_NOINLINE void scan_block(int first_row, int end_row, int first_column, int end_column) {
    std::array<WindowVector, kBlockVectors> block;
    std::size_t count = 0;
    for (int column = first_column; column < end_column; column += kLanes) {
      for (int row = first_row; row < end_row; ++row) {
        const int window = row * kTileWidth + column;
        const LaneSet live = tile_.live_from(window);
        block[count] = {.offset = tile_.source_offset(window), .first_window = window, .live = live};
        count += live != 0 ? 1 : 0;
      }
    }
    std::span vectors(block.data(), count);
    pass_first_stage(vectors, first_row, end_row);
    std::size_t stage = 1;
    for (; is_worth_sweeping(vectors, stage); ++stage) judge_all<false>(stage, vectors, end_row - first_row);
    for (; !(vectors = queue_sparse_vectors(vectors, stage)).empty(); ++stage) {
      filter_.judge<false>(plan_->stages[stage], tile_.source(), vectors);
    }
  }

  // No LBP window is flat, so a block starts as whole columns, which share work.
  template <bool kTellsDoubts>
  void judge_all(std::size_t stage, std::span<WindowVector> vectors, std::size_t rows) {
    Source source = tile_.source();
    source.is_column = !tile_.has_contrast();
    const std::size_t together = source.is_column ? rows : vectors.size();
    for (std::size_t first = 0; first < vectors.size(); first += together) {
      filter_.judge<kTellsDoubts>(plan_->stages[stage], source, vectors.subspan(first, together));
    }
  }

  [[nodiscard]] bool is_worth_sweeping(std::span<const WindowVector> vectors, std::size_t stage) const {
    if (tile_.has_contrast() || stage == plan_->stages.size()) return false;
    const int fewest = plan_->stages[stage].fewest_neighbours;
    int filled = 0;
    for (const WindowVector& vector : vectors) filled += std::min(std::popcount(vector.live), fewest);
    return 2 * filled > fewest * std::ssize(vectors);
  }

  // The skip rule needs this stage's exact verdicts.
  void pass_first_stage(std::span<WindowVector> vectors, int first_row, int end_row) {
    std::array<RowBits, kBlockRows> rejected{};
    const auto row_of = [&](const WindowVector& vector) {
      return vector.first_window / kTileWidth - first_row;
    };
    const auto bit_of = [](const WindowVector& vector) { return vector.first_window % kBlockColumns; };
    for (const WindowVector& vector : vectors)
      rejected[row_of(vector)] |= RowBits{vector.live} << bit_of(vector);
    judge_all<true>(0, vectors, end_row - first_row);
    for (WindowVector& vector : vectors) {
      if (HWY_UNLIKELY(vector.doubtful != 0)) {
        for (LaneSet rest = tile_.has_contrast() ? vector.doubtful : 0; rest != 0; rest &= rest - 1) {
          exact_.set_norm(std::countr_zero(rest), tile_.norm(vector.first_window + std::countr_zero(rest)));
        }
        settle(0, tile_.source(), vector);
      }
      rejected[row_of(vector)] ^= RowBits{vector.live} << bit_of(vector);
    }

    std::array<RowBits, kBlockRows> skipped{};
    for (int row = first_row; row < end_row; ++row) {
      bool skips_next = skips_next_[row] != 0;
      skipped[row - first_row] = skipped_windows(rejected[row - first_row], skips_next);
      skips_next_[row] = skips_next ? 1 : 0;
    }
    for (WindowVector& vector : vectors)
      vector.live &= ~static_cast<LaneSet>(skipped[row_of(vector)] >> bit_of(vector));
  }

  // Removes those of the doubtful windows that the stage rejects.
  void settle(std::size_t stage, const Source& source, WindowVector& vector) {
    const Windows windows{source.integrals + vector.offset, &plan_->layouts[source.layout]};
    vector.live &= ~vector.doubtful | exact_.judge(plan_->cascade->stages[stage], windows, vector.doubtful);
  }

  // Returns the others.
  std::span<WindowVector> queue_sparse_vectors(std::span<WindowVector> vectors, std::size_t stage) {
    const int fewest = stage < plan_->stages.size() ? plan_->stages[stage].fewest_neighbours : kLanes + 1;
    std::array<std::pair<int, LaneSet>, kBlockVectors> sparse;
    std::size_t staying = 0;
    std::size_t leaving = 0;
    for (const WindowVector& vector : vectors) {
      const int live = std::popcount(vector.live);
      sparse[leaving] = {vector.first_window, vector.live};
      vectors[staying] = vector;
      staying += static_cast<std::size_t>(live >= fewest);
      leaving += static_cast<std::size_t>(live != 0) - static_cast<std::size_t>(live >= fewest);
    }
    const I32 lanes = hn::Iota(kI32, 0);
    for (const auto& vector : std::span(sparse).first(leaving)) {
      queues_[stage].push(vector.second, [&](int first) HAAR_LAMBDA {
        return hn::Add(lanes, hn::Set(kI32, vector.first + first));
      });
    }
    return vectors.first(staying);
  }

  // Until the tile ends, windows too few to fill a vector keep waiting.
  HWY_NOINLINE void run_queues(bool tile_ends) {
    for (std::size_t stage = 1; stage < queues_.size(); ++stage) {
      Queue& queue = queues_[stage];
      while (queue.size() >= (tile_ends ? 1 : kLanes)) {
        const std::span<const int> batch = queue.pop();
        packed_.start_batch(tile_, batch);
        if (stage < plan_->stages.size()) {
          filter_packed(stage, batch, tile_ends && queue.size() == 0);
        } else {
          check_exactly(batch);
        }
      }
    }
  }

  static WindowVector packed_vector(std::span<const int> batch) {
    return {.live = first_lanes(static_cast<int>(batch.size()))};
  }

  void filter_packed(std::size_t stage, std::span<const int> batch, bool is_last) {
    WindowVector vector = packed_vector(batch);
    while (true) {
      packed_.fetch(plan_->stages[stage].runs);
      filter_.judge(plan_->stages[stage], packed_.source(), vector);
      if (++stage == plan_->stages.size() || vector.live == 0) break;
      // The last windows of a tile have nobody to wait for.
      is_last = is_last && queues_[stage].size() == 0;
      if (std::popcount(vector.live) < plan_->stages[stage].fewest_packed && !is_last) break;
    }
    queues_[stage].push(vector.live,
                        [&](int first) HAAR_LAMBDA { return hn::LoadU(kI32, batch.data() + first); });
  }

  // The filter proves most stages passed. The last is always summed, for the score.
  HWY_NOINLINE void check_exactly(std::span<const int> batch) {
    packed_.fetch(plan_->runs);
    for (int lane = 0; tile_.has_contrast() && lane < std::ssize(batch); ++lane)
      exact_.set_norm(lane, tile_.norm(batch[lane]));
    WindowVector vector = packed_vector(batch);
    const std::size_t last = plan_->cascade->stages.size() - 1;
    for (std::size_t stage = std::min<std::size_t>(1, last); stage <= last && vector.live != 0; ++stage) {
      vector.doubtful = vector.live;
      if (stage < std::min(plan_->stages.size(), last))
        filter_.judge<true>(plan_->stages[stage], packed_.source(), {&vector, 1});
      settle(stage, packed_.source(), vector);
    }
    for (LaneSet rest = vector.live; rest != 0; rest &= rest - 1) {
      hits_.push_back(tile_.hit(batch[std::countr_zero(rest)], exact_.sum(std::countr_zero(rest))));
    }
  }

  ExactStages exact_;
  const Plan* plan_;
  Tile tile_;
  Filter filter_;
  PackedWindows packed_;
  std::vector<Queue> queues_;             // By next stage. The last is for the exact check.
  std::vector<std::uint8_t> skips_next_;  // By row of the band: the skip rule's carry from block to block.
  std::vector<Hit> hits_;
};

std::vector<Hit> scan(const Plan& plan, Job& job) {
  int max_height = 0;
  for (const Band& band : job.bands) {
    max_height =
        std::max(max_height, (band.rows - 1) * job.levels[band.level].step + plan.cascade->window_height);
  }
  BandScanner scanner(plan, job.image, max_height);
  for (std::size_t next = job.next_band++; next < job.bands.size(); next = job.next_band++) {
    scanner.scan(job.levels[job.bands[next].level], job.bands[next]);
  }
  return std::move(scanner).take_hits();
}

Kernels target_kernels() { return {hwy::TargetName(HWY_TARGET), kLanes, scan}; }

}  // namespace
}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haar::kernels::simd {

HWY_EXPORT(target_kernels);

Kernels best_kernels() { return HWY_DYNAMIC_DISPATCH(target_kernels)(); }

}  // namespace haar::kernels::simd
#endif
