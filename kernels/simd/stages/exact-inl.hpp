// One stage for a vector of windows, rounded as OpenCV rounds it: the vector twin of `stage_sum`.

#if defined(HAAR_SIMD_EXACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_EXACT_INL
#undef HAAR_SIMD_EXACT_INL
#else
#define HAAR_SIMD_EXACT_INL
#endif

#include <array>
#include <vector>

#include "kernels/simd/stages/nodes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class ExactStages {
 public:
  explicit ExactStages(const Plan& plan) : plan_(&plan), reached_(plan.cascade->max_tree_nodes) {}

  // Haar features need the `contrast_norm` of each doubtful window.
  void set_norm(int lane, float norm) { norms_.at(lane) = norm; }
  // Of the latest stage, for a window that was doubtful.
  [[nodiscard]] double sum(int lane) const { return sums_.at(lane); }

  // Removes those of the doubtful windows that the stage rejects.
  void settle(std::size_t stage, const Source& source, WindowVector& vector) {
    const Windows windows{source.integrals + vector.offset, &plan_->layouts[source.layout]};
    for (const int first : {0, kHalfLanes}) {
      const LaneSet half = vector.doubtful >> first & first_lanes(kHalfLanes);
      if (half == 0) continue;
      vector.live &= ~(rejected_in_half(plan_->cascade->stages[stage], windows, first, half) << first);
    }
  }

 private:
  static constexpr int kSumLanes = kHalfLanes / 2;

  struct Windows {
    const std::uint16_t* origin;
    const Layout* layout;
  };

  // 32-bit lanes hold half of the windows, from lane `first` on.
  [[nodiscard]] HWY_NOINLINE LaneSet rejected_in_half(const model::Stage& stage, Windows windows, int first,
                                                      LaneSet live) {
    const model::Tables cascade = *plan_->cascade;
    auto low_sums = hn::Zero(kF64);
    auto high_sums = hn::Zero(kF64);
    LaneSet* reached = reached_.data();
    reached[0] = live;
    for (int tree = stage.first_tree; tree < stage.first_tree + stage.tree_count; ++tree) {
      const int root = cascade.roots[tree];
      const auto follow = [&](int child, LaneSet lanes) HAAR_LAMBDA {
        if (child >= 0) {
          reached[child - root] = lanes;
          return;
        }
        const auto leaf = hn::Set(kF64, cascade.leaves[~child]);
        low_sums = add_where(to_mask(kF64, lanes), low_sums, leaf);
        high_sums = add_where(to_mask(kF64, lanes >> kSumLanes), high_sums, leaf);
      };
      for (int index = root, end = model::first_node_of_tree(cascade, tree + 1); index < end; ++index) {
        const LaneSet here = reached[index - root];
        const LaneSet left = here == 0 ? 0 : here & goes_left(cascade, index, windows, first);
        follow(cascade.nodes[index].left, left);
        follow(cascade.nodes[index].right, here & ~left);
      }
    }
    hn::Store(low_sums, kF64, &sums_.at(first));
    hn::Store(high_sums, kF64, &sums_.at(first + kSumLanes));
    const auto threshold = hn::Set(kF64, stage.threshold);
    return live & (to_lane_set(kF64, hn::Lt(low_sums, threshold)) |
                   to_lane_set(kF64, hn::Lt(high_sums, threshold)) << kSumLanes);
  }

  [[nodiscard]] HWY_INLINE LaneSet goes_left(const model::Tables& cascade, int index, Windows windows,
                                             int first) const {
    if (cascade.kind == model::FeatureKind::lbp) {
      const LbpNode node(cascade.rects[index],
                         &cascade.subsets[std::size_t{model::kSubsetWordsPerNode} * index], *windows.layout);
      const Mask left = node.has_small_cells() ? node.is_in_subset(windows.origin)
                                               : node.large_is_in_subset(windows.origin);
      return to_lane_set(kI16, left) >> first;
    }
    const model::Node& node = cascade.nodes[index];
    const auto term = [&](int i) HAAR_LAMBDA {
      const I32 sum = rect_sum(cascade.rects[index * model::kRectsPerNode + i], node.tilted != 0,
                               {windows.origin + first, windows.layout});
      return hn::Mul(hn::Set(kF32, cascade.weights[index].of_rect[i]), hn::ConvertTo(kF32, sum));
    };
    const auto feature = hn::Add(hn::Add(term(0), term(1)), term(2));
    const auto normalised = hn::Mul(feature, hn::Load(kF32, norms_.data() + first));
    return to_lane_set(kF32, hn::Lt(normalised, hn::Set(kF32, node.threshold)));
  }

  static HWY_INLINE I32 rect_sum(const model::Rect& rect, bool tilted, Windows windows) {
    I32 sum = hn::Zero(kI32);
    for_each_strip(rect, tilted, [&](const model::Rect& strip) HWY_ATTR {
      const auto [a, b, c, d] = corners_of(strip, tilted);
      const auto offset = [&](Point corner) {
        return static_cast<std::size_t>(windows.layout->offset(corner, tilted));
      };
      const std::array corners{offset(a), offset(b), offset(c), offset(d)};
      sum = hn::Add(sum, hn::PromoteTo(kI32, strip_sum(kHalfU16, windows.origin, corners.data())));
    });
    return sum;
  }

  alignas(64) std::array<double, kLanes> sums_{};
  alignas(64) std::array<float, kLanes> norms_{};
  const Plan* plan_;
  std::vector<LaneSet> reached_;  // By node of the current tree.
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
