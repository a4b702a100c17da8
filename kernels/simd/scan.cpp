#include "kernels/simd/scan.hpp"

#include <algorithm>
#include <optional>

#include "kernels/pixel_arithmetic.hpp"
#include "kernels/skip_rule.hpp"
#include "kernels/window_arithmetic.hpp"

#include "kernels/simd/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/scan.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd/contrast-inl.hpp"
#include "kernels/simd/exact-inl.hpp"
#include "kernels/simd/filter-inl.hpp"
#include "kernels/simd/integral-inl.hpp"
#include "kernels/simd/pack-inl.hpp"
#include "kernels/simd/resize-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {
namespace {

// A window that waits for its next stage until there are enough to fill a vector.
struct Candidate {
  int position;  // In the plain integrals.
  int deviation;
  Moments moments;
};

// Scans a band from left to right in tiles, and a tile from top to bottom. Each row of windows goes through
// the filter as vectors of neighbours while these are well filled. What is left of them is queued, and
// packed.
class BandScanner {
 public:
  BandScanner(const Plan& plan, const GreyPlane& image, int max_height)
      : exact_(*plan.cascade),
        plan_(&plan),
        cascade_(plan.cascade),
        is_haar_(cascade_->kind == model::FeatureKind::haar),
        resizer_(image, row_length(cascade_->window_width)),
        pixels_(kLanes + row_length(cascade_->window_width)),
        integrals_(plan, max_height),
        contrast_(*cascade_),
        filter_(plan),
        packed_(plan),
        queues_(plan.stages.size() + 1) {
    *pixels_.at(kLanes - 1) = 0;
  }

  void scan(const Level& level, const Band& band) {
    level_ = level;
    band_ = band;
    skips_next_.assign(band.rows, 0);
    const int tiles = (level.columns * level.step + kTileWidth - 1) / kTileWidth;
    const int tile_columns = round_up((level.columns + tiles - 1) / tiles, kWordBits);
    for (first_column_ = 0; first_column_ < level.columns; first_column_ += tile_columns) {
      columns_ = std::min(tile_columns, level.columns - first_column_);
      scan_tile();
    }
  }

  std::vector<Hit> take_hits() && { return std::move(hits_); }

 private:
  static constexpr int kWordBits = 64;
  static constexpr int kRowsBetweenBatches = 16;

  void scan_tile() {
    const int step = level_.step;
    const int width = round_up((columns_ - 1) * step + cascade_->window_width + 1, step * kLanes);
    resizer_.start_tile(level_, first_column_ * step, width);
    integrals_.start_tile(width, step);
    if (is_haar_) contrast_.start_tile(width);

    std::uint16_t* pixels = pixels_.at(kLanes);
    for (int y = 0, row = 0; row < band_.rows; ++y) {
      resizer_.resize_row(band_.first_row * step + y, pixels);
      integrals_.add_row(pixels);
      if (y + 1 == row * step + cascade_->window_height) {
        scan_row(row++);
        if (row % kRowsBetweenBatches == 0) run_queues(kLanes);
      }
      if (is_haar_) contrast_.add_row(pixels);
    }
    run_queues(1);
  }

  void scan_row(int row) {
    if (is_haar_) contrast_.measure(columns_, level_.step);
    row_offset_ = integrals_.offset_of_row(row * level_.step);
    bool skips_next = skips_next_[row] != 0;
    for (int start = 0; start < columns_; start += kWordBits) {
      const int end = std::min(start + kWordBits, columns_);
      std::uint64_t passed = 0;
      std::uint64_t rejected = 0;
      for (int first = start; first < end; first += kLanes) {
        const LaneSet live =
            first_lanes(std::min(end - first, kLanes)) & (is_haar_ ? contrast_.not_flat(first) : ~LaneSet{0});
        if (live == 0) continue;
        const LaneSet passing = pass_first_stage(first, live);
        passed |= std::uint64_t{passing} << (first - start);
        rejected |= std::uint64_t{live & ~passing} << (first - start);
      }
      passed &= ~skipped_windows(rejected, skips_next);
      for (int first = start; first < end; first += kLanes) {
        filter_neighbours(first, static_cast<LaneSet>(passed >> (first - start)) & first_lanes(kLanes));
      }
    }
    skips_next_[row] = skips_next ? 1 : 0;
  }

  [[nodiscard]] Layout::Kind row_layout() const { return level_.step == 1 ? Layout::plain : Layout::split; }
  [[nodiscard]] const std::uint16_t* origin_of(int column) const {
    return (level_.step == 1 ? integrals_.plain() : integrals_.split()) + row_offset_ + column;
  }

  // The skip rule needs this stage's exact verdicts.
  LaneSet pass_first_stage(int first, LaneSet live) {
    const auto [rejected, accepted] = filter_.judge<true>(plan_->stages[0], row_layout(), origin_of(first),
                                                          contrast_.deviations() + first, live);
    const LaneSet doubtful = live & ~rejected & ~accepted;
    if (HWY_LIKELY(doubtful == 0)) return live & accepted;
    for (LaneSet rest = is_haar_ ? doubtful : 0; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      exact_.set_norm(lane, contrast_.norm(contrast_.moments(first + lane)));
    }
    const Windows windows{origin_of(first), &plan_->layouts.at(row_layout())};
    return (live & accepted) | exact_.judge(cascade_->stages[0], windows, doubtful);
  }

  HWY_NOINLINE LaneSet pass_filter(std::size_t stage, Layout::Kind layout, const std::uint16_t* origin,
                                   const std::int16_t* deviations, LaneSet live) const {
    return live & ~filter_.judge<false>(plan_->stages[stage], layout, origin, deviations, live).rejected;
  }

  void filter_neighbours(int first, LaneSet live) {
    const std::int16_t* deviations = contrast_.deviations() + first;
    std::size_t stage = 1;
    for (; stage < plan_->stages.size() && std::popcount(live) >= plan_->stages[stage].fewest_neighbours;
         ++stage) {
      live = pass_filter(stage, row_layout(), origin_of(first), deviations, live);
    }
    for (; live != 0; live &= live - 1) {
      const int lane = std::countr_zero(live);
      queues_[stage].push_back(
          {row_offset_ + (first + lane) * level_.step, deviations[lane], contrast_.moments(first + lane)});
    }
  }

  // Leaves fewer than `fewest` windows in each queue.
  void run_queues(std::size_t fewest) {
    for (std::size_t stage = 1; stage < queues_.size(); ++stage) {
      std::vector<Candidate>& queue = queues_[stage];
      while (queue.size() >= fewest) {
        const auto batch = std::span(queue).last(std::min<std::size_t>(queue.size(), kLanes));
        packed_.start_batch(integrals_.plain());
        for (int lane = 0; lane < kLanes; ++lane) {
          const Candidate& candidate = batch[lane < std::ssize(batch) ? lane : 0];
          packed_.set_position(lane, candidate.position);
          packed_deviations_.at(lane) = static_cast<std::int16_t>(candidate.deviation);
        }
        if (stage < plan_->stages.size()) {
          filter_packed(stage, batch, fewest == 1 && queue.size() == batch.size());
        } else {
          check_exactly(batch);
        }
        queue.resize(queue.size() - batch.size());
      }
    }
  }

  void filter_packed(std::size_t stage, std::span<const Candidate> batch, bool is_last) {
    LaneSet live = first_lanes(static_cast<int>(batch.size()));
    while (true) {
      packed_.fetch(plan_->stages[stage].runs);
      live = pass_filter(stage, Layout::packed, packed_.origin(), packed_deviations_.data(), live);
      if (++stage == plan_->stages.size() || live == 0) break;
      // The last windows of a tile have nobody to wait for.
      is_last = is_last && queues_[stage].empty();
      if (std::popcount(live) < plan_->stages[stage].fewest_packed && !is_last) break;
    }
    for (; live != 0; live &= live - 1) queues_[stage].push_back(batch[std::countr_zero(live)]);
  }

  void check_exactly(std::span<const Candidate> batch) {
    packed_.fetch(plan_->runs);
    for (int lane = 0; is_haar_ && lane < std::ssize(batch); ++lane)
      exact_.set_norm(lane, contrast_.norm(batch[lane].moments));
    LaneSet live = first_lanes(static_cast<int>(batch.size()));
    for (const model::Stage& stage : cascade_->stages) {
      live = exact_.judge(stage, {packed_.origin(), &plan_->layouts[Layout::packed]}, live);
      if (live == 0) return;
    }
    const int pitch = plan_->layouts[Layout::plain].pitch;
    for (; live != 0; live &= live - 1) {
      const int lane = std::countr_zero(live);
      hits_.push_back({.level = band_.level,
                       .x = first_column_ * level_.step + batch[lane].position % pitch,
                       .y = band_.first_row * level_.step + batch[lane].position / pitch,
                       .score = exact_.sum(lane)});
    }
  }

  alignas(64) std::array<std::int16_t, kLanes> packed_deviations_{};
  ExactStages exact_;
  const Plan* plan_;
  const model::Tables* cascade_;
  bool is_haar_;
  Resizer resizer_;
  Buffer<std::uint16_t> pixels_;
  Integrals integrals_;
  Contrast contrast_;
  Filter filter_;
  PackedWindows packed_;
  std::vector<std::vector<Candidate>> queues_;  // By next stage. The last is for the exact check.
  std::vector<Hit> hits_;

  Level level_;
  Band band_;
  std::vector<std::uint8_t> skips_next_;  // By row: the skip rule's carry from tile to tile.
  int first_column_ = 0;
  int columns_ = 0;
  int row_offset_ = 0;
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
