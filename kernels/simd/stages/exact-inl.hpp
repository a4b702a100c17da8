// One stage for a vector of windows, rounded as OpenCV rounds it: the vector twin of `stage_sum`.

#if defined(HAAR_SIMD_EXACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_EXACT_INL
#undef HAAR_SIMD_EXACT_INL
#else
#define HAAR_SIMD_EXACT_INL
#endif

#include <array>

#include "kernels/simd/stages/nodes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class ExactStages {
 public:
  explicit ExactStages(const Plan& plan) : plan_(&plan) {}

  // Haar features need the `contrast_norm` of each doubtful window.
  void set_norm(int lane, float norm) { norms_.at(place_of(lane)) = norm; }
  // Of the latest stage, for a window that was doubtful.
  [[nodiscard]] double sum(int lane) const { return sums_.at(place_of(lane)); }

  // Removes those of the doubtful windows that the stage rejects. It `resumes` if it continues the latest
  // stage, which summed these same windows.
  void settle(int stage_index, bool resumes, const Source& source, WindowVector& vector) {
    if (vector.doubtful == 0) return;
    const model::Stage& stage = plan_->cascade->stages[stage_index];
    if (!resumes) sums_.fill(0);
    alignas(64) std::array<int, kLanes> idle;
    idle.fill(-1);
    for (const int lane : EachLane(vector.doubtful)) idle.at(place_of(lane)) = 0;
    const int first_tree = resumes ? first_own_tree(*plan_->cascade, stage_index) : stage.first_tree;
    const Windows windows{source.integrals + vector.offset, &plan_->layouts[source.layout]};
    if (plan_->cascade->kind == model::FeatureKind::lbp) {
      add_trees<model::FeatureKind::lbp>(first_tree, end_tree(stage), windows, idle.data());
    } else {
      add_trees<model::FeatureKind::haar>(first_tree, end_tree(stage), windows, idle.data());
    }
    for (const int lane : EachLane(vector.doubtful))
      vector.live &= ~(LaneSet{sum(lane) < stage.threshold} << lane);
  }

 private:
  using F32 = hn::Vec<hn::ScalableTag<float>>;
  using Mask32 = hn::Mask<hn::ScalableTag<std::int32_t>>;

  // 32-bit lanes hold half of the windows: those of the even 16-bit lanes, or of the odd ones.
  template <class Vector>
  struct Halves {
    Vector even;
    Vector odd;
  };
  template <class Vector>
  static HWY_INLINE Halves<Vector> add(Halves<Vector> first, Halves<Vector> second) {
    return {hn::Add(first.even, second.even), hn::Add(first.odd, second.odd)};
  }
  static int place_of(int lane) { return lane % 2 * kHalfLanes + lane / 2; }

  struct Windows {
    const std::uint16_t* origin;
    const Layout* layout;
  };

  // Half of the windows on their way down a tree.
  struct Descent {
    I32 next;  // A node, or a negative number once a window is at its leaf.
    F32 leaf;

    HWY_INLINE void step(const model::Tables& cascade, int index, Mask32 left) {
      const model::Node& node = cascade.nodes[index];
      // Where a child is no leaf, a later step replaces the value.
      const auto value = [&](int child)
                             HAAR_LAMBDA { return hn::Set(kF32, cascade.leaves[std::max(~child, 0)]); };
      const Mask32 here = is_at(index);
      next = hn::IfThenElse(here, hn::IfThenElse(left, hn::Set(kI32, node.left), hn::Set(kI32, node.right)),
                            next);
      leaf = hn::IfThenElse(hn::RebindMask(kF32, here),
                            hn::IfThenElse(hn::RebindMask(kF32, left), value(node.left), value(node.right)),
                            leaf);
    }

    [[nodiscard]] HWY_INLINE Mask32 is_at(int index) const { return hn::Eq(next, hn::Set(kI32, index)); }

    HWY_INLINE void add_leaf_to(double* sums) const {
      const hn::Half<hn::ScalableTag<float>> quarter;
      double* upper = sums + kHalfLanes / 2;
      hn::Store(hn::Add(hn::Load(kF64, sums), hn::PromoteTo(kF64, hn::LowerHalf(quarter, leaf))), kF64, sums);
      hn::Store(hn::Add(hn::Load(kF64, upper), hn::PromoteTo(kF64, hn::UpperHalf(quarter, leaf))), kF64,
                upper);
    }
  };

  // `idle` is -1 for the windows that nobody asked about, and 0 for the others.
  template <model::FeatureKind kKind>
  HWY_NOINLINE void add_trees(int first_tree, int end_tree, Windows windows, const int* idle) {
    const model::Tables cascade = *plan_->cascade;
    const bool is_deep = has_deep_trees(cascade);
    for (int tree = first_tree; tree < end_tree; ++tree) {
      const int root = cascade.roots[tree];
      Descent even{hn::Or(hn::Load(kI32, idle), hn::Set(kI32, root)), hn::Zero(kF32)};
      Descent odd{hn::Or(hn::Load(kI32, idle + kHalfLanes), hn::Set(kI32, root)), hn::Zero(kF32)};
      for (int index = root, end = first_node_of_tree(cascade, tree + 1); index < end; ++index) {
        // As unsigned numbers, the marks of leaves lie beyond every node.
        if (is_deep && hn::AllFalse(kI32, hn::Or(even.is_at(index), odd.is_at(index)))) {
          const auto nearest = hn::Min(hn::BitCast(kU32, even.next), hn::BitCast(kU32, odd.next));
          index = static_cast<int>(hn::GetLane(hn::MinOfLanes(kU32, nearest)));
          if (index < 0) break;
        }
        const Halves<Mask32> left = kKind == model::FeatureKind::lbp
                                        ? lbp_goes_left(cascade, index, windows)
                                        : haar_goes_left(cascade, index, windows);
        even.step(cascade, index, left.even);
        odd.step(cascade, index, left.odd);
      }
      even.add_leaf_to(sums_.data());
      odd.add_leaf_to(sums_.data() + kHalfLanes);
    }
  }

  static HWY_INLINE Halves<I32> widen(U16 values) {
    const auto pairs = hn::BitCast(kU32, values);
    return {hn::BitCast(kI32, hn::And(pairs, hn::Set(kU32, 0xFFFF))),
            hn::BitCast(kI32, hn::ShiftRight<16>(pairs))};
  }

  static HWY_INLINE Halves<Mask32> lbp_goes_left(const model::Tables& cascade, int index, Windows windows) {
    const LbpNode node(cascade.rects[index],
                       &cascade.subsets[std::size_t{model::kSubsetWordsPerNode} * index], *windows.layout);
    const Mask left =
        node.has_small_cells() ? node.is_in_subset(windows.origin) : node.large_is_in_subset(windows.origin);
    const Halves<I32> bits = widen(hn::BitCast(kU16, hn::VecFromMask(kI16, left)));
    return {hn::Gt(bits.even, hn::Zero(kI32)), hn::Gt(bits.odd, hn::Zero(kI32))};
  }

  [[nodiscard]] HWY_INLINE Halves<Mask32> haar_goes_left(const model::Tables& cascade, int index,
                                                         Windows windows) const {
    const model::Node& node = cascade.nodes[index];
    const auto& weights = cascade.weights[index].of_rect;
    const auto term = [&](int i) HAAR_LAMBDA {
      const model::Rect& rect = cascade.rects[index * model::kRectsPerNode + i];
      const Halves<I32> sum = HWY_LIKELY(node.tilted == 0 && pixels_in(rect, false) <= kMaxStripPixels)
                                  ? widened_strip(rect, false, windows)
                                  : rect_sum(rect, node.tilted != 0, windows);
      const F32 weight = hn::Set(kF32, weights[i]);
      return Halves<F32>{hn::Mul(weight, hn::ConvertTo(kF32, sum.even)),
                         hn::Mul(weight, hn::ConvertTo(kF32, sum.odd))};
    };
    Halves<F32> feature = add(term(0), term(1));
    if (weights[2] != 0) feature = add(feature, term(2));
    const auto is_below = [&](F32 value, const float* norms) HAAR_LAMBDA {
      return hn::RebindMask(kI32,
                            hn::Lt(hn::Mul(value, hn::Load(kF32, norms)), hn::Set(kF32, node.threshold)));
    };
    return {is_below(feature.even, norms_.data()), is_below(feature.odd, norms_.data() + kHalfLanes)};
  }

  static HWY_INLINE Halves<I32> widened_strip(const model::Rect& strip, bool tilted, Windows windows) {
    const auto [a, b, c, d] = corners_of(strip, tilted);
    const auto offset = [&](Point corner) {
      return static_cast<std::size_t>(windows.layout->offset(corner, tilted));
    };
    const std::array corners{offset(a), offset(b), offset(c), offset(d)};
    return widen(strip_sum(kU16, windows.origin, corners.data()));
  }

  static HWY_NOINLINE Halves<I32> rect_sum(const model::Rect& rect, bool tilted, Windows windows) {
    Halves<I32> sum{hn::Zero(kI32), hn::Zero(kI32)};
    for_each_strip(rect, tilted, [&](const model::Rect& strip) HWY_ATTR {
      sum = add(sum, widened_strip(strip, tilted, windows));
    });
    return sum;
  }

  alignas(64) std::array<double, kLanes> sums_{};
  alignas(64) std::array<float, kLanes> norms_{};
  const Plan* plan_;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
