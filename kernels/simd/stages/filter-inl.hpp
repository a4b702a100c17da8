// One stage of the filter, for some vectors of windows. plan.hpp tells what the filter is.

#if defined(HAAR_SIMD_FILTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_FILTER_INL
#undef HAAR_SIMD_FILTER_INL
#else
#define HAAR_SIMD_FILTER_INL
#endif

#include <algorithm>
#include <span>

#include "kernels/simd/stages/nodes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class Filter {
 public:
  explicit Filter(const Plan& plan)
      : plan_(&plan),
        most_vectors_(std::clamp<std::size_t>(kMostMasks / plan.cascade->max_tree_nodes, 1, kMostVectors)),
        reached_((plan.cascade->max_tree_nodes + 1) * most_vectors_) {}

  // Removes the windows that the stage surely rejects.
  template <bool kTellsDoubts>
  void judge(const FilterStage& stage, const Source& source, std::span<WindowVector> vectors) const {
    for (std::size_t first = 0; first < vectors.size(); first += most_vectors_) {
      dispatch<kTellsDoubts>(stage, source,
                             vectors.subspan(first, std::min(most_vectors_, vectors.size() - first)));
    }
  }

  // The same for one vector, whose sums can stay in registers.
  void judge(const FilterStage& stage, const Source& source, WindowVector& vector) const {
    dispatch<false>(stage, source, std::span<WindowVector, 1>(&vector, 1));
  }

 private:
  static constexpr std::size_t kMostVectors = 2048 / kLanes;
  static constexpr std::size_t kMostMasks = 1 << 15;

  struct Visitor {
    int offset;
    int index;  // Among the vectors.
  };

  // By vector, what the certain leaves add up to.
  template <bool kTellsDoubts, std::size_t kSize>
  struct Tally {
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
    if (plan_->cascade->kind == model::FeatureKind::haar) {
      run<kTellsDoubts, HaarNodes>(stage, source, vectors);
    } else {
      run<kTellsDoubts, LbpNodes>(stage, source, vectors);
    }
  }

  template <bool kTellsDoubts, class Nodes, class Vectors>
  HWY_NOINLINE void run(const FilterStage& stage, const Source& source, Vectors vectors) const {
    Tally<kTellsDoubts, std::min(Vectors::extent, kMostVectors)> tally(vectors.size());
    const std::span nodes(plan_->nodes.data() + stage.first_node, plan_->nodes.data() + stage.end_node);
    if (stage.is_stumps) {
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
      features.visit(node, vectors,
                     [&, loss = broadcast(node.right.loss)](std::size_t i, Sides sides) HAAR_LAMBDA {
                       tally.lose(i, sides.right, loss);
                       tally.avoid(i, sides.left, loss);
                     });
    }
  }

  // A window that is unsure of a node reaches no leaf of that tree.
  template <class Nodes, class Vectors, class Sums>
  HWY_INLINE void add_trees(std::span<const FilterNode> nodes, const Source& source, Vectors vectors,
                            Sums& tally) const {
    const Nodes features(*plan_, source);
    const bool is_deep = has_deep_trees(*plan_->cascade);
    Mask* roots = reached_.at(0);
    for (std::size_t i = 0; i < vectors.size(); ++i) roots[i] = to_mask(kI16, vectors[i].live);
    for (const FilterNode& node : nodes) {
      const Mask* here = roots + node.slot * vectors.size();
      Mask* lefts = roots + node.left.slot * vectors.size();
      Mask* rights = roots + node.right.slot * vectors.size();
      const auto take = [&, left_loss = broadcast(node.left.loss), right_loss = broadcast(node.right.loss),
                         left_avoided = broadcast(node.left.avoided),
                         right_avoided = broadcast(node.right.avoided)](std::size_t i, Sides sides)
                            HAAR_LAMBDA {
                              const Mask left = hn::And(here[i], sides.left);
                              const Mask right = hn::And(here[i], sides.right);
                              tally.lose(i, left, left_loss);
                              tally.lose(i, right, right_loss);
                              tally.avoid(i, left, left_avoided);
                              tally.avoid(i, right, right_avoided);
                              lefts[i] = left;
                              rights[i] = right;
                            };
      if (is_deep) {
        const std::span<const Visitor> visitors = list_visitors(vectors, here, lefts, rights);
        if (visitors.empty()) continue;
        // Sweeping a whole column costs as much as visiting half of it.
        if (Vectors::extent != 1 && (!source.is_column || 2 * visitors.size() <= vectors.size())) {
          Nodes(*plan_, {source.layout, source.integrals, source.deviations, source.losses})
              .visit(node, visitors,
                     [&](std::size_t i, Sides sides) HAAR_LAMBDA { take(visitors[i].index, sides); });
          continue;
        }
      }
      features.visit(node, vectors, take);
    }
  }

  // The vectors with a window `here`. For the others, this marks the children as not reached.
  template <class Vectors>
  HWY_INLINE std::span<const Visitor> list_visitors(Vectors vectors, const Mask* here, Mask* lefts,
                                                    Mask* rights) const {
    Visitor* visitors = visitors_.at(0);
    std::size_t count = 0;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      const Mask lanes = here[i];
      lefts[i] = rights[i] = lanes;
      visitors[count] = {vectors[i].offset, static_cast<int>(i)};
      count += hn::AllFalse(kI16, lanes) ? 0 : 1;
    }
    return {visitors, count};
  }

  const Plan* plan_;
  std::size_t most_vectors_;
  Buffer<Mask> reached_;  // By slot and vector: the windows that get there.
  Buffer<Visitor> visitors_{kMostVectors};
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
