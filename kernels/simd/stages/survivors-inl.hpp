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

#include "kernels/huge_pages.hpp"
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
    // Writing a few too many is cheaper than mispredicting the end. The high bits keep GCC from testing for
    // it.
    for (std::uint64_t rest = lanes | std::uint64_t{15} << 32; static_cast<LaneSet>(rest) != 0;) {
      for (int i = 0; i < 4; ++i, rest &= rest - 1) *next++ = window_of_lane(std::countr_zero(rest) % kLanes);
    }
  }

  // Up to a vector of them, valid until the next push.
  std::span<const int> pop() {
    const std::size_t count = std::min<std::size_t>(size_, kLanes);
    size_ -= count;
    return std::span(windows_).subspan(size_, count);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const int> windows() const { return std::span(windows_).first(size_); }

 private:
  std::vector<int> windows_;
  std::size_t size_ = 0;
};

// The `Store` holds the windows: it is a `Tile` or a `Shelf`.
template <class Store>
class Survivors {
 public:
  // All three must outlive this.
  Survivors(const Plan& plan, Store& store, std::vector<Hit>& hits)
      : exact_(plan),
        packed_(plan),
        filter_(plan),
        plan_(&plan),
        store_(&store),
        hits_(&hits),
        queues_(queue_count()) {}

  // One for each stage of the filter, and the last for the exact check.
  [[nodiscard]] std::size_t queue_count() const { return plan_->stages.size() + 1; }

  // Takes the lanes of a vector of neighbours, which passed every stage before `stage`.
  HWY_INLINE void add(std::size_t stage, int first_window, LaneSet lanes) {
    queues_[stage].push(lanes, [&](int lane) { return first_window + lane; });
  }

  // Takes a vector of neighbours that outlasted the filter, and is too full to be worth packing.
  void check_in_place(const Source& source, const WindowVector& vector) {
    check(source, vector, [&](int lane) { return vector.first_window + lane; });
  }

  // Empties the queues before `first_waiting`. In the others, windows too few to fill a vector keep waiting.
  HWY_NOINLINE void advance(std::size_t first_waiting) {
    for (std::size_t stage = 1; stage < queues_.size(); ++stage) {
      WindowQueue& queue = queues_[stage];
      while (queue.size() >= (stage < first_waiting ? 1 : kLanes)) {
        if (stage < plan_->stages.size()) {
          packed_.pack(*store_, queue.pop(), plan_->stages[stage].continues);
          filter_batch(stage, queue.size() == 0 ? first_waiting : 0);
        } else {
          packed_.pack(*store_, queue.pop(), false);
          check(packed_.source(), packed_.vector(), [&](int lane) { return packed_.window(lane); });
        }
      }
    }
  }

  [[nodiscard]] std::vector<int> waiting_windows() const {
    std::vector<int> windows;
    for (const WindowQueue& queue : queues_) windows.append_range(queue.windows());
    return windows;
  }

  // Removes the windows that `advance` left waiting for a stage.
  std::span<const int> take_waiting(std::size_t stage) { return queues_[stage].pop(); }

 private:
  // Before `first_with_company`, the batch has nobody to wait for unless a queue holds some already.
  void filter_batch(std::size_t stage, std::size_t first_with_company) {
    WindowVector vector = packed_.vector();
    bool is_alone = true;
    while (true) {
      filter_.judge(plan_->stages[stage], packed_.source(), vector);
      if (++stage == plan_->stages.size() || vector.live == 0) break;
      is_alone = is_alone && stage < first_with_company && queues_[stage].size() == 0;
      if (std::popcount(vector.live) < plan_->stages[stage].fewest_packed && !is_alone) break;
    }
    if (plan_->stages[stage - 1].is_continued) {
      for (const int lane : EachLane(vector.live)) store_->set_loss(packed_.window(lane), packed_.loss(lane));
    }
    queues_[stage].push(vector.live, [&](int lane) { return packed_.window(lane); });
  }

  // The first stage is settled already, and the filter proves most of the others passed. The last is always
  // summed, for the score, and so is a stage that continues another.
  template <class WindowOfLane>
  HWY_NOINLINE void check(const Source& source, WindowVector vector, WindowOfLane window_of_lane) {
    const model::Tables& cascade = *plan_->cascade;
    if (store_->has_contrast()) {
      for (const int lane : EachLane(vector.live)) exact_.set_norm(lane, store_->norm(window_of_lane(lane)));
    }
    const int last = static_cast<int>(cascade.stages.size()) - 1;
    bool has_sums = false;
    for (int stage = std::min(1, last); stage <= last && vector.live != 0; ++stage) {
      const bool is_in_chain = continues(cascade, stage);
      vector.doubtful = vector.live;
      if (!is_in_chain && stage < last && stage < std::ssize(plan_->stages))
        filter_.judge<true>(plan_->stages[stage], source, {&vector, 1});
      exact_.settle(stage, is_in_chain && has_sums, source, vector);
      has_sums = is_in_chain;
    }
    // Fresh memory is most of what millions of hits cost, so the list moves seldom.
    if (hits_->size() + kLanes > hits_->capacity())
      reserve_in_huge_pages(*hits_, 4 * (hits_->size() + kLanes));
    for (const int lane : EachLane(vector.live))
      hits_->push_back(store_->hit(window_of_lane(lane), exact_.sum(lane)));
  }

  ExactStages exact_;
  PackedWindows packed_;
  Filter filter_;
  const Plan* plan_;
  Store* store_;
  std::vector<Hit>* hits_;
  std::vector<WindowQueue> queues_;  // By next stage.
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
