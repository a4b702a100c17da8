// One stage of the filter, for a vector of windows. plan.hpp tells what the filter is.

#if defined(HAAR_SIMD_FILTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_FILTER_INL
#undef HAAR_SIMD_FILTER_INL
#else
#define HAAR_SIMD_FILTER_INL
#endif

#include <span>

#include "kernels/simd/lanes-inl.hpp"
#include "kernels/simd/lbp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

// The windows that surely take each side of a node.
struct Sides {
  Mask left;
  Mask right;
};

class HaarNodes {
 public:
  HaarNodes(const Plan& plan, Layout::Kind layout, const std::uint16_t* origin,
            const std::int16_t* deviations)
      : deviation_(hn::Load(kI16, deviations)),
        origin_(origin),
        corners_(plan.corners.at(layout).data()),
        strip_scales_(plan.strip_scales.data()) {}

  [[nodiscard]] HWY_INLINE Sides sides(const FilterNode& node) const {
    const I16 lowest = feature(node);
    const I16 highest = hn::Add(lowest, broadcast(node.slack));
    return {hn::Gt(hn::Neg(highest), hn::MulHigh(deviation_, broadcast(node.left_below))),
            hn::Gt(lowest, hn::MulHigh(deviation_, broadcast(node.right_above)))};
  }

 private:
  [[nodiscard]] HWY_INLINE I16 strip(const int* corners) const {
    return hn::BitCast(kI16, strip_sum(kU16, origin_, corners));
  }

  [[nodiscard]] HWY_INLINE I16 feature(const FilterNode& node) const {
    const int* corners = corners_ + node.index;
    if (node.shape == Shape::halves) {
      const I16 edge = hn::BitCast(
          kI16, hn::Sub(hn::LoadU(kU16, origin_ + corners[4]), hn::LoadU(kU16, origin_ + corners[5])));
      return hn::Add(strip(corners), hn::Add(edge, edge));
    }
    const I16 weight = broadcast(node.weight);
    if (node.shape == Shape::two_rects) return hn::Add(strip(corners), hn::Mul(weight, strip(corners + 4)));
    if (node.shape == Shape::three_rects) {
      return hn::Add(strip(corners), hn::Mul(weight, hn::Add(strip(corners + 4), strip(corners + 8))));
    }
    I16 sum = weight;
    for (const Constant& scale : std::span(strip_scales_ + node.first_scale, node.strips)) {
      sum = hn::Add(sum, hn::MulHigh(hn::Xor(strip(corners), hn::Set(kI16, INT16_MIN)), broadcast(scale)));
      corners += 4;
    }
    return sum;
  }

  I16 deviation_;
  const std::uint16_t* origin_;
  const int* corners_;
  const Constant* strip_scales_;
};

class LbpNodes {
 public:
  LbpNodes(const Plan& plan, Windows windows)
      : windows_(windows), cells_(plan.cascade->rects.data()), subsets_(plan.subsets.data()) {}

  [[nodiscard]] HWY_INLINE Sides sides(const FilterNode& node) const {
    const Mask left =
        lbp_goes_left(windows_, cells_[node.index], subsets_ + node.index * model::kSubsetWordsPerNode);
    return {left, hn::Not(left)};
  }

 private:
  Windows windows_;
  const model::Rect* cells_;
  const std::uint32_t* subsets_;
};

// The windows that a stage surely rejects and surely accepts.
struct Verdicts {
  LaneSet rejected;
  LaneSet accepted;
};

class Filter {
 public:
  explicit Filter(const Plan& plan)
      : plan_(&plan), reached_(static_cast<std::size_t>(plan.cascade->max_tree_nodes) * kLanes) {}

  // Only the `live` lanes of the result mean anything, and `accepted` only with `kAccepts`.
  template <bool kAccepts>
  [[nodiscard]] HWY_INLINE Verdicts judge(const FilterStage& stage, Layout::Kind layout,
                                          const std::uint16_t* origin, const std::int16_t* deviations,
                                          LaneSet live) const {
    if (plan_->cascade->kind == model::FeatureKind::haar) {
      return judge<kAccepts>(stage, HaarNodes(*plan_, layout, origin, deviations), live);
    }
    return judge<kAccepts>(stage, LbpNodes(*plan_, {origin, &plan_->layouts.at(layout)}), live);
  }

 private:
  struct Tally {
    I16 lost;
    I16 avoided;
  };

  template <bool kAccepts, class Nodes>
  [[nodiscard]] HWY_INLINE Verdicts judge(const FilterStage& stage, const Nodes& features,
                                          LaneSet live) const {
    const std::span nodes(plan_->nodes.data() + stage.first_node, plan_->nodes.data() + stage.end_node);
    const Tally tally = plan_->cascade->max_tree_nodes == 1 ? tally_stumps(nodes, features)
                                                            : tally_trees(nodes, features, live);
    return {to_lane_set(kI16, hn::Gt(tally.lost, broadcast(stage.reject_above))),
            kAccepts ? to_lane_set(kI16, hn::Gt(tally.avoided, broadcast(stage.accept_above))) : 0};
  }

  template <class Nodes>
  static HWY_INLINE Tally tally_stumps(std::span<const FilterNode> nodes, const Nodes& features) {
    Tally tally{hn::Zero(kI16), hn::Zero(kI16)};
    for (const FilterNode& node : nodes) {
      const Sides sides = features.sides(node);
      const I16 loss = broadcast(node.worst_loss);
      tally.lost = hn::Add(tally.lost, hn::IfThenElseZero(sides.right, loss));
      tally.avoided = hn::Add(tally.avoided, hn::IfThenElseZero(sides.left, loss));
    }
    return tally;
  }

  // A window that is unsure of a node reaches no leaf of that tree.
  template <class Nodes>
  [[nodiscard]] HWY_INLINE Tally tally_trees(std::span<const FilterNode> nodes, const Nodes& features,
                                             LaneSet live) const {
    constexpr int kMostNodesWorthVisitingAll = 7;
    const bool skips_nodes = plan_->cascade->max_tree_nodes > kMostNodesWorthVisitingAll;
    std::int16_t* reached = reached_.at(0);
    hn::Store(hn::VecFromMask(kI16, to_mask(kI16, live)), kI16, reached);
    Tally tally{hn::Zero(kI16), hn::Zero(kI16)};
    for (const FilterNode& node : nodes) {
      const I16 here = hn::Load(kI16, reached + node.slot * kLanes);
      const Mask nowhere = hn::Eq(here, hn::Zero(kI16));
      const Sides sides =
          skips_nodes && hn::AllTrue(kI16, nowhere) ? Sides{nowhere, nowhere} : features.sides(node);
      const auto follow = [&](const Branch& branch, Mask side) HWY_ATTR {
        const I16 there = hn::IfThenElseZero(side, here);
        if (branch.slot != 0) return hn::Store(there, kI16, reached + branch.slot * kLanes);
        const I16 loss = broadcast(branch.loss);
        tally.lost = hn::Add(tally.lost, hn::And(there, loss));
        tally.avoided = hn::Add(tally.avoided, hn::And(there, hn::Sub(broadcast(node.worst_loss), loss)));
      };
      follow(node.left, sides.left);
      follow(node.right, sides.right);
    }
    return tally;
  }

  const Plan* plan_;
  Buffer<std::int16_t> reached_;  // By slot: all ones in the lanes that get there.
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
