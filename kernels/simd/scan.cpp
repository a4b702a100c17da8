#include "kernels/simd/scan.hpp"

#include <algorithm>
#include <limits>

#include "kernels/huge_pages.hpp"
#include "kernels/pixel_arithmetic.hpp"
#include "kernels/skip_rule.hpp"
#include "kernels/window_arithmetic.hpp"

#include "kernels/simd/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/scan.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd/stages/survivors-inl.hpp"
#include "kernels/simd/tile/shelf-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {
namespace {

// Scans a band from left to right in tiles, and a tile in blocks that fit the first cache. A block goes
// through the filter as vectors of neighbouring windows, for as long as these are well filled.
class BandScanner {  // NOLINT(*.performance.Padding): members are built from those before them
 public:
  BandScanner(const Plan& plan, const GreyPlane& image, int max_height)
      : exact_(plan),
        tile_(plan, image, max_height),
        survivors_(plan, tile_, hits_),
        shelf_(plan),
        shelved_(plan, shelf_, hits_),
        filter_(plan),
        plan_(&plan),
        block_rows_(kMostBlockRows / (tile_.has_contrast() && !has_deep_trees(*plan.cascade) ? 2 : 1)) {}

  void scan(const Level& level, const Band& band) {
    skips_next_.assign(band.rows, 0);
    const int tiles = divide_up(level.columns * level.step, kTileWidth);
    const int tile_columns = round_up(divide_up(level.columns, tiles), kBlockColumns);
    for (int first_column = 0; first_column < level.columns; first_column += tile_columns) {
      const int columns = std::min(tile_columns, level.columns - first_column);
      tile_.start(level, band, first_column, columns);
      for (int row = 0; row < band.rows; row += block_rows_) {
        const int rows = std::min(block_rows_, band.rows - row);
        tile_.extend_to(row + rows);
        for (int column = 0; column < columns; column += kBlockColumns) {
          scan_block(
              {.x = column, .y = row, .width = std::min(kBlockColumns, columns - column), .height = rows});
        }
        survivors_.advance(row + rows == band.rows ? plan_->first_late_stage : 0);
      }
      shelve_survivors();
    }
  }

  std::vector<Hit> finish() {
    shelved_.advance(shelved_.queue_count());
    return std::move(hits_);
  }

 private:
  using Block = model::Rect;  // In windows of the tile.
  using Vectors = std::span<WindowVector>;
  using RowBits = std::uint64_t;
  static constexpr int kBlockColumns = std::numeric_limits<RowBits>::digits;
  static constexpr int kMostBlockRows = 64;
  static constexpr int kBlockVectors = kMostBlockRows * kBlockColumns / kLanes;
  static_assert(kBlockVectors <= kMostVectors);

  // Branches on what the image holds would be mispredicted, so lists grow by conditional steps.
  HWY_NOINLINE void scan_block(const Block& block) {
    std::array<WindowVector, kBlockVectors> list;
    std::size_t count = 0;
    for (int column = block.x; column < block.x + block.width; column += kLanes) {
      for (int row = block.y; row < block.y + block.height; ++row) {
        const int window = row * kTileWidth + column;
        const LaneSet live = tile_.live_from(window);
        list[count] = {
            .offset = tile_.source_offset(window), .first_window = window, .live = live, .doubtful = 0};
        count += live != 0 ? 1 : 0;
      }
    }
    Vectors vectors(list.data(), count);
    pass_first_stage(block, vectors);
    std::size_t stage = 1;
    for (; is_worth_sweeping(vectors, stage); ++stage) judge_whole<false>(block, vectors, stage);
    for (; !(vectors = hand_over_sparse(vectors, stage)).empty() && stage < plan_->stages.size(); ++stage) {
      filter_.judge<false>(plan_->stages[stage], tile_.source(), vectors);
    }
    for (const WindowVector& vector : vectors) survivors_.check_in_place(tile_.source(), vector);
  }

  // No LBP window is flat, so there a block starts as whole columns of vectors, which share work.
  template <bool kTellsDoubts>
  void judge_whole(const Block& block, Vectors vectors, std::size_t stage) {
    Source source = tile_.source();
    source.is_column = !tile_.has_contrast();
    const std::size_t together = source.is_column ? block.height : vectors.size();
    for (std::size_t first = 0; first < vectors.size(); first += together) {
      filter_.judge<kTellsDoubts>(plan_->stages[stage], source, vectors.subspan(first, together));
    }
  }

  [[nodiscard]] bool is_worth_sweeping(Vectors vectors, std::size_t stage) const {
    if (tile_.has_contrast() || stage == plan_->stages.size()) return false;
    const int fewest = plan_->stages[stage].fewest_neighbours;
    int filled = 0;
    for (const WindowVector& vector : vectors) filled += std::min(std::popcount(vector.live), fewest);
    return 2 * filled > fewest * static_cast<int>(vectors.size());
  }

  // The skip rule needs this stage's exact verdicts.
  void pass_first_stage(const Block& block, Vectors vectors) {
    const auto row_of = [&](const WindowVector& vector) {
      return vector.first_window / kTileWidth - block.y;
    };
    const auto bit_of = [](const WindowVector& vector) { return vector.first_window % kBlockColumns; };
    std::array<RowBits, kMostBlockRows> rejected{};
    for (const WindowVector& vector : vectors)
      rejected[row_of(vector)] |= RowBits{vector.live} << bit_of(vector);
    judge_whole<true>(block, vectors, 0);
    for (WindowVector& vector : vectors) {
      if (HWY_UNLIKELY(vector.doubtful != 0)) settle_first_stage(vector);
      rejected[row_of(vector)] &= ~(RowBits{vector.live} << bit_of(vector));
    }

    std::array<RowBits, kMostBlockRows> skipped{};
    for (int row = 0; row < block.height; ++row) {
      bool skips_next = skips_next_[block.y + row] != 0;
      skipped[row] = skipped_windows(rejected[row], skips_next);
      skips_next_[block.y + row] = skips_next ? 1 : 0;
    }
    for (WindowVector& vector : vectors)
      vector.live &= ~static_cast<LaneSet>(skipped[row_of(vector)] >> bit_of(vector));
  }

  void settle_first_stage(WindowVector& vector) {
    if (tile_.has_contrast()) {
      for (const int lane : EachLane(vector.doubtful))
        exact_.set_norm(lane, tile_.norm(vector.first_window + lane));
    }
    exact_.settle(0, false, tile_.source(), vector);
  }

  // Returns the vectors that are full enough to take the stage as they are.
  Vectors hand_over_sparse(Vectors vectors, std::size_t stage) {
    const int fewest = stage < plan_->stages.size() ? plan_->stages[stage].fewest_neighbours : kLanes / 2;
    struct Sparse {
      int first_window;
      LaneSet lanes;
    };
    std::array<Sparse, kBlockVectors> sparse;
    std::size_t staying = 0;
    std::size_t leaving = 0;
    for (const WindowVector& vector : vectors) {
      const int live = std::popcount(vector.live);
      sparse[leaving] = {vector.first_window, vector.live};
      vectors[staying] = vector;
      staying += static_cast<std::size_t>(live >= fewest);
      leaving += static_cast<std::size_t>(live != 0) - static_cast<std::size_t>(live >= fewest);
    }
    for (const auto& [first_window, lanes] : std::span(sparse).first(leaving))
      survivors_.add(stage, first_window, lanes);
    return vectors.first(staying);
  }

  void shelve_survivors() {
    for (std::size_t stage = plan_->first_late_stage; stage < survivors_.queue_count(); ++stage) {
      for (const int window : survivors_.take_waiting(stage)) {
        if (shelf_.is_full()) make_room_on_shelf();
        shelved_.add(stage, shelf_.add(tile_, window, plan_->stages[stage - 1].is_continued), 1);
      }
    }
  }

  // Half-empty vectors cost least in the earliest stages, so only those stop waiting.
  void make_room_on_shelf() {
    std::vector<int> waiting;
    std::size_t first_waiting = plan_->first_late_stage;
    do {
      shelved_.advance(first_waiting++);
      waiting = shelved_.waiting_windows();
    } while (std::ssize(waiting) > shelf_.capacity() - shelf_.capacity() / 4);
    shelf_.keep_only(waiting);
  }

  ExactStages exact_;
  std::vector<Hit> hits_;
  Tile tile_;
  Survivors<Tile> survivors_;
  Shelf shelf_;
  Survivors<Shelf> shelved_;
  Filter filter_;
  const Plan* plan_;
  int block_rows_;  // Sweeps and deep trees gain more from long lists of vectors than they lose in the cache.
  std::vector<std::uint8_t> skips_next_;  // By row of the band: the skip rule's carry from block to block.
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
  return scanner.finish();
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
