// The windows that outlive most of their neighbours. They wait for their next stage until there are enough to
// fill a vector, and go on packed, as far as the exact check.

#if defined(HAAR_SIMD_SURVIVORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_SURVIVORS_INL
#undef HAAR_SIMD_SURVIVORS_INL
#else
#define HAAR_SIMD_SURVIVORS_INL
#endif

#include <algorithm>
#include <vector>

#include "kernels/simd/stages/exact-inl.hpp"
#include "kernels/simd/stages/filter-inl.hpp"
#include "kernels/simd/stages/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class WindowQueue {
 public:
  template <class WindowOfLane>
  HWY_INLINE void push(LaneSet lanes, WindowOfLane window_of_lane) {
    if (windows_.size() < size_ + kLanes) windows_.resize(2 * (size_ + kLanes));
    int* next = &windows_[size_];
    size_ += std::popcount(lanes);
    // Writing a few too many is cheaper than mispredicting the end.
    while (lanes != 0) {
      for (int i = 0; i < 4; ++i, lanes &= lanes - 1)
        *next++ = window_of_lane(std::countr_zero(lanes) % kLanes);
    }
  }

  // Up to a vector of them, valid until the next push.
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

class Survivors {
 public:
  // Both must outlive this.
  Survivors(const Plan& plan, const Tile& tile)
      : exact_(plan),
        packed_(plan),
        filter_(plan),
        plan_(&plan),
        tile_(&tile),
        queues_(plan.stages.size() + 1) {}

  // Takes the lanes of a vector of neighbours, which passed every stage before `stage`.
  HWY_INLINE void add(std::size_t stage, int first_window, LaneSet lanes) {
    queues_[stage].push(lanes, [&](int lane) { return first_window + lane; });
  }

  // Until the tile ends, windows too few to fill a vector keep waiting.
  HWY_NOINLINE void advance(bool tile_ends) {
    for (std::size_t stage = 1; stage < queues_.size(); ++stage) {
      WindowQueue& queue = queues_[stage];
      while (queue.size() >= (tile_ends ? 1 : kLanes)) {
        packed_.start_batch(*tile_, queue.pop());
        if (stage < plan_->stages.size()) {
          filter_batch(stage, tile_ends && queue.size() == 0);
        } else {
          check_batch();
        }
      }
    }
  }

  std::vector<Hit> take_hits() { return std::move(hits_); }

 private:
  void filter_batch(std::size_t stage, bool is_last) {
    WindowVector vector = packed_.vector();
    while (true) {
      packed_.fetch(plan_->stages[stage].runs);
      filter_.judge(plan_->stages[stage], packed_.source(), vector);
      if (++stage == plan_->stages.size() || vector.live == 0) break;
      // The last windows of a tile have nobody to wait for.
      is_last = is_last && queues_[stage].size() == 0;
      if (std::popcount(vector.live) < plan_->stages[stage].fewest_packed && !is_last) break;
    }
    queues_[stage].push(vector.live, [&](int lane) { return packed_.window(lane); });
  }

  // The first stage is settled already, and the filter proves most of the others passed. The last is always
  // summed, for the score.
  HWY_NOINLINE void check_batch() {
    packed_.fetch(plan_->runs);
    WindowVector vector = packed_.vector();
    if (tile_->has_contrast()) {
      for (const int lane : EachLane(vector.live)) exact_.set_norm(lane, tile_->norm(packed_.window(lane)));
    }
    const std::size_t last = plan_->cascade->stages.size() - 1;
    for (std::size_t stage = std::min<std::size_t>(1, last); stage <= last && vector.live != 0; ++stage) {
      vector.doubtful = vector.live;
      if (stage < std::min(plan_->stages.size(), last))
        filter_.judge<true>(plan_->stages[stage], packed_.source(), {&vector, 1});
      exact_.settle(stage, packed_.source(), vector);
    }
    for (const int lane : EachLane(vector.live))
      hits_.push_back(tile_->hit(packed_.window(lane), exact_.sum(lane)));
  }

  ExactStages exact_;
  PackedWindows packed_;
  Filter filter_;
  const Plan* plan_;
  const Tile* tile_;
  std::vector<WindowQueue> queues_;  // By next stage. The last is for the exact check.
  std::vector<Hit> hits_;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
