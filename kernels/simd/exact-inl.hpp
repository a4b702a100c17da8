// One stage for a vector of windows, rounded as OpenCV rounds it: the vector twin of `stage_sum`.

#if defined(HAAR_SIMD_EXACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_EXACT_INL
#undef HAAR_SIMD_EXACT_INL
#else
#define HAAR_SIMD_EXACT_INL
#endif

#include <array>
#include <vector>

#include "kernels/simd/lanes-inl.hpp"
#include "kernels/simd/lbp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class ExactStages {
 public:
  explicit ExactStages(const model::Tables& cascade) : cascade_(&cascade), reached_(cascade.max_tree_nodes) {}

  // Haar features need the `contrast_norm` of each live window.
  void set_norm(int lane, float norm) { norms_.at(lane) = norm; }
  // Of the latest stage.
  [[nodiscard]] double sum(int lane) const { return sums_.at(lane); }

  // Those of the `live` windows that pass.
  [[nodiscard]] HWY_NOINLINE LaneSet judge(const model::Stage& stage, Windows windows, LaneSet live) {
    sums_.fill(0);
    reached_[0] = live;
    for (int tree = stage.first_tree; tree < stage.first_tree + stage.tree_count; ++tree)
      add_tree(tree, windows);
    LaneSet passed = 0;
    for (int first = 0; first < kLanes; first += kSumLanes) {
      const auto passes = hn::Ge(hn::LoadU(kF64, sums_.data() + first), hn::Set(kF64, stage.threshold));
      passed |= to_lane_set(kF64, passes) << first;
    }
    return passed & live;
  }

 private:
  static constexpr int kSumLanes = kLanes / 4;

  HWY_INLINE void add_tree(int tree, Windows windows) {
    const int root = cascade_->roots[tree];
    for (int index = root, end = model::first_node_of_tree(*cascade_, tree + 1); index < end; ++index) {
      const LaneSet here = reached_[index - root];
      const LaneSet left = here == 0 ? 0 : here & goes_left(index, windows, here);
      follow(cascade_->nodes[index].left, root, left);
      follow(cascade_->nodes[index].right, root, here & ~left);
    }
  }

  HWY_INLINE void follow(int child, int root, LaneSet lanes) {
    if (child >= 0) {
      reached_[child - root] = lanes;
      return;
    }
    const auto leaf = hn::Set(kF64, cascade_->leaves[~child]);
    for (int first = 0; first < kLanes; first += kSumLanes) {
      const auto added = hn::IfThenElseZero(to_mask(kF64, lanes >> first), leaf);
      hn::StoreU(hn::Add(hn::LoadU(kF64, sums_.data() + first), added), kF64, sums_.data() + first);
    }
  }

  [[nodiscard]] HWY_INLINE LaneSet goes_left(int index, Windows windows, LaneSet wanted) const {
    if (cascade_->kind == model::FeatureKind::lbp) {
      const std::uint32_t* subset = &cascade_->subsets[std::size_t{model::kSubsetWordsPerNode} * index];
      return to_lane_set(kI16, lbp_goes_left(windows, cascade_->rects[index], subset));
    }
    LaneSet left = 0;
    for (int first = 0; first < kLanes; first += kHalfLanes) {
      if ((wanted >> first & first_lanes(kHalfLanes)) != 0)
        left |= haar_goes_left(index, windows, first) << first;
    }
    return left;
  }

  // For half a vector of windows.
  [[nodiscard]] HWY_INLINE LaneSet haar_goes_left(int index, Windows windows, int first) const {
    const model::Node& node = cascade_->nodes[index];
    const bool tilted = node.tilted != 0;
    auto feature = hn::Zero(kF32);
    for (int i = 0; i < model::kRectsPerNode; ++i) {
      const float weight = cascade_->weights[index].of_rect.at(i);
      if (weight == 0) continue;
      I32 sum = hn::Zero(kI32);
      for_each_strip(
          cascade_->rects[index * model::kRectsPerNode + i], tilted, [&](const model::Rect& strip) HWY_ATTR {
            const auto [a, b, c, d] = corners_of(strip, tilted);
            const Layout& layout = *windows.layout;
            const std::array corners{layout.offset(a, tilted), layout.offset(b, tilted),
                                     layout.offset(c, tilted), layout.offset(d, tilted)};
            sum = hn::Add(sum,
                          hn::PromoteTo(kI32, strip_sum(kHalfU16, windows.origin + first, corners.data())));
          });
      feature = hn::Add(feature, hn::Mul(hn::Set(kF32, weight), hn::ConvertTo(kF32, sum)));
    }
    const auto normalised = hn::Mul(feature, hn::LoadU(kF32, norms_.data() + first));
    return to_lane_set(kF32, hn::Lt(normalised, hn::Set(kF32, node.threshold)));
  }

  alignas(64) std::array<double, kLanes> sums_{};
  alignas(64) std::array<float, kLanes> norms_{};
  const model::Tables* cascade_;
  std::vector<LaneSet> reached_;  // By node of the current tree.
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
