// One stage of the filter, for some vectors of windows. plan.hpp tells what the filter is.

#if defined(HAAR_SIMD_FILTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_FILTER_INL
#undef HAAR_SIMD_FILTER_INL
#else
#define HAAR_SIMD_FILTER_INL
#endif

#include <algorithm>
#include <span>

#include "kernels/simd/stages/deep_trees-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class Filter {
 public:
  explicit Filter(const Plan& plan)
      : plan_(&plan), deep_trees_(plan), arrivals_(has_trees(*plan.cascade) ? kSlots * kMostVectors : 0) {}

  // Removes the windows that the stage surely rejects.
  template <bool kTellsDoubts>
  void judge(const FilterStage& stage, const Source& source, std::span<WindowVector> vectors) const {
    dispatch<kTellsDoubts>(stage, source, vectors);
  }

  // The same for one vector, whose sums can stay in registers.
  void judge(const FilterStage& stage, const Source& source, WindowVector& vector) const {
    dispatch<false>(stage, source, std::span<WindowVector, 1>(&vector, 1));
  }

 private:
  static constexpr std::size_t kSlots = kMostShallowNodes + 1;  // The last is for leaves.

  // By vector, what the sides that its windows surely take add up to.
  template <bool kTellsDoubts, std::size_t kSize>
  struct Tally {
    static constexpr bool kAvoids = kTellsDoubts;
    VectorArray<I16, kSize> lost;
    VectorArray<I16, kSize> avoided;

    HWY_INLINE explicit Tally(std::size_t vectors) {
      for (std::size_t i = 0; i < vectors; ++i) {
        lost[i] = hn::Zero(kI16);
        if constexpr (kTellsDoubts) avoided[i] = hn::Zero(kI16);
      }
    }

    HWY_INLINE void lose(std::size_t i, Mask lanes, I16 loss) { lost[i] = add_where(lanes, lost[i], loss); }
    HWY_INLINE void avoid(std::size_t i, Mask lanes, I16 loss) {
      if constexpr (kTellsDoubts) avoided[i] = add_where(lanes, avoided[i], loss);
    }
  };

  template <bool kTellsDoubts, class Vectors>
  void dispatch(const FilterStage& stage, const Source& source, Vectors vectors) const {
    // Each form takes most of a minute to compile for emulated vectors, so there the most general serves all.
    if constexpr (HWY_TARGET == HWY_EMU128 && !kTellsDoubts) {
      dispatch<true>(stage, source, std::span<WindowVector>(vectors));
    } else if (plan_->cascade->kind == model::FeatureKind::haar) {
      choose_walk<kTellsDoubts, HaarNodes>(stage, source, vectors);
    } else {
      choose_walk<kTellsDoubts, LbpNodes>(stage, source, vectors);
    }
  }

  // In one function with the others, the walk of deep trees would slow them.
  template <bool kTellsDoubts, class Nodes, class Vectors>
  void choose_walk(const FilterStage& stage, const Source& source, Vectors vectors) const {
    if (!stage.is_stumps && has_deep_trees(*plan_->cascade)) {
      run<kTellsDoubts, true, Nodes>(stage, source, vectors);
    } else {
      run<kTellsDoubts, false, Nodes>(stage, source, vectors);
    }
  }

  template <bool kTellsDoubts, bool kIsDeep, class Nodes, class Vectors>
  HWY_NOINLINE void run(const FilterStage& stage, const Source& source, Vectors vectors) const {
    Tally<kTellsDoubts, std::min(Vectors::extent, kMostVectors)> tally(vectors.size());
    const std::span nodes(plan_->nodes.data() + stage.first_node, plan_->nodes.data() + stage.end_node);
    if constexpr (kIsDeep) {
      for (const int root : stage.roots) deep_trees_.add<Nodes>(&plan_->nodes[root], source, vectors, tally);
    } else if (stage.is_stumps) {
      add_stumps(nodes, Nodes(*plan_, source), vectors, tally);
    } else {
      add_trees<Nodes>(nodes, source, vectors, tally);
    }
    if (stage.continues || stage.is_continued) carry(stage, source, vectors, tally);
    const auto above = [](I16 sum, const Constant& bound)
                           HAAR_LAMBDA { return to_lane_set(kI16, hn::Gt(sum, broadcast(bound))); };
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      vectors[i].live &= ~above(tally.lost[i], stage.reject_above);
      if constexpr (kTellsDoubts)
        vectors[i].doubtful = vectors[i].live & ~above(tally.avoided[i], stage.accept_above);
    }
  }

  // Turns the stage's own losses into those of its chain so far, and keeps them for the next stage.
  template <class Vectors, class Sums>
  static HWY_INLINE void carry(const FilterStage& stage, const Source& source, Vectors vectors, Sums& tally) {
    const auto part = [](I16 loss, I16 share) HAAR_LAMBDA {
      return hn::BitCast(kI16, hn::MulHigh(hn::BitCast(kU16, loss), hn::BitCast(kU16, share)));
    };
    const I16 carried_share = broadcast(stage.carried_share);
    const I16 own_share = broadcast(stage.own_share);
    const bool continues = stage.continues;
    std::int16_t* losses = source.losses;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      std::int16_t* kept = losses + vectors[i].offset;
      if (continues)
        tally.lost[i] = hn::Add(part(hn::Load(kI16, kept), carried_share), part(tally.lost[i], own_share));
      hn::Store(tally.lost[i], kI16, kept);
    }
  }

  template <class Nodes, class Vectors, class Sums>
  static HWY_INLINE void add_stumps(std::span<const FilterNode> nodes, const Nodes& features, Vectors vectors,
                                    Sums& tally) {
    for (const FilterNode& node : nodes) {
      features.visit(node, vectors, [&, loss = broadcast(node.loss)](std::size_t i, Sides sides) HAAR_LAMBDA {
        tally.lose(i, sides.right, loss);
        tally.avoid(i, sides.left, loss);
      });
    }
  }

  // A window that is unsure of a node goes no further down that tree.
  template <class Nodes, class Vectors, class Sums>
  HWY_INLINE void add_trees(std::span<const FilterNode> nodes, const Source& source, Vectors vectors,
                            Sums& tally) const {
    const Nodes features(*plan_, source);
    VectorArray<Mask, kSlots> arrivals_of_one;
    Mask* roots = Vectors::extent == 1 ? arrivals_of_one : arrivals_.at(0);
    for (std::size_t i = 0; i < vectors.size(); ++i) roots[i] = to_mask(kI16, vectors[i].live);
    for (const FilterNode& node : nodes) {
      const Mask* here = roots + node.slot * vectors.size();
      if (!Sums::kAvoids && (node.left.slot | node.right.slot) == 0) {
        const I16 loss = broadcast(node.loss);
        features.visit(node, vectors, [&](std::size_t i, Sides sides) HAAR_LAMBDA {
          tally.lose(i, hn::And(here[i], sides.right), loss);
        });
        continue;
      }
      const auto place_of = [&](const Branch& branch) {
        return roots + (branch.slot == 0 ? kMostShallowNodes : branch.slot) * vectors.size();
      };
      Mask* lefts = place_of(node.left);
      Mask* rights = place_of(node.right);
      features.visit(node, vectors, [&, fork = Fork(node)](std::size_t i, Sides sides) HAAR_LAMBDA {
        const Sides taken = fork.part(here[i], sides, tally, i);
        lefts[i] = taken.left;
        rights[i] = taken.right;
      });
    }
  }

  const Plan* plan_;
  DeepTrees deep_trees_;
  Buffer<Mask> arrivals_;  // By slot of a shallow tree and by vector: the windows that get there.
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
