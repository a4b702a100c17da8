// Trees so large that a vector of windows reaches only some of their nodes. Each node is given the list of
// the vectors that reach it, so a tree costs what is visited, and not what it holds.

#if defined(HAAR_SIMD_DEEP_TREES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_DEEP_TREES_INL
#undef HAAR_SIMD_DEEP_TREES_INL
#else
#define HAAR_SIMD_DEEP_TREES_INL
#endif

#include <algorithm>
#include <span>
#include <utility>

#include "kernels/simd/stages/nodes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class DeepTrees {
 public:
  explicit DeepTrees(const Plan& plan) : plan_(&plan), visitors_(room(plan)), stops_(room(plan)) {}

  // Adds to the tally what the windows lose in one tree, a level after another.
  template <class Nodes, class Vectors, class Sums>
  HWY_INLINE void add(const FilterNode* tree, const Source& source, Vectors vectors, Sums& tally) const {
    const Nodes features(*plan_, source);
    Level level{visitors_.at(0), stops_.at(0)};
    Level below{visitors_.at(kRoom), stops_.at(kRoom)};
    int count = 0;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      level.visitors[count] = {to_mask(kI16, vectors[i].live), vectors[i].offset, static_cast<int>(i)};
      count += vectors[i].live != 0 ? 1 : 0;
    }
    level.stops[0] = {0, count};
    for (std::size_t stops = 1; stops > 0; std::swap(level, below)) {
      const Visitor* first = level.visitors;
      Level end = below;
      for (const Stop& stop : std::span(level.stops, stops)) {
        const FilterNode& node = tree[stop.slot];
        const std::span<const Visitor> visitors(first, stop.visitors);
        first += stop.visitors;
        VectorArray<Sides, std::min(Vectors::extent, kMostVectors)> sides;
        // Sweeping a whole column costs as much as visiting half of it.
        if (Vectors::extent == 1 || (source.is_column && 2 * visitors.size() > vectors.size())) {
          features.visit(node, vectors, [&](std::size_t i, Sides both) HAAR_LAMBDA { sides[i] = both; });
        } else {
          features.visit(node, visitors,
                         [&](std::size_t i, Sides both) HAAR_LAMBDA { sides[visitors[i].index] = both; });
        }
        follow(node.left, visitors, [&](int i) HAAR_LAMBDA { return sides[i].left; }, end, tally);
        follow(node.right, visitors, [&](int i) HAAR_LAMBDA { return sides[i].right; }, end, tally);
      }
      stops = end.stops - below.stops;
    }
  }

 private:
  // A window is at one node at most, so a level of a tree has no more visitors than there are windows.
  static constexpr std::size_t kRoom = kMostVectors * kLanes + 1;
  static std::size_t room(const Plan& plan) { return has_deep_trees(*plan.cascade) ? 2 * kRoom : 0; }

  struct Visitor {
    Mask lanes;
    int offset;
    int index;  // Among the vectors.
  };
  // A node that windows reach. The visitors of a level stand in the order of their stops.
  struct Stop {
    int slot;
    int visitors;
  };
  struct Level {
    Visitor* visitors;
    Stop* stops;
  };

  // Those of the visitors' windows that take a branch end at its leaf, or join the level below.
  template <class Side, class Sums>
  static HWY_INLINE void follow(const Branch& branch, std::span<const Visitor> visitors, Side side,
                                Level& end, Sums& tally) {
    if (branch.slot == 0) {
      const I16 loss = broadcast(branch.loss);
      const I16 avoided = broadcast(branch.avoided);
      for (const Visitor& visitor : visitors) {
        const Mask lanes = hn::And(visitor.lanes, side(visitor.index));
        tally.lose(visitor.index, lanes, loss);
        tally.avoid(visitor.index, lanes, avoided);
      }
      return;
    }
    const Visitor* first = end.visitors;
    for (const Visitor& visitor : visitors) {
      const Mask lanes = hn::And(visitor.lanes, side(visitor.index));
      *end.visitors = {lanes, visitor.offset, visitor.index};
      end.visitors += hn::AllFalse(kI16, lanes) ? 0 : 1;
    }
    *end.stops = {branch.slot, static_cast<int>(end.visitors - first)};
    end.stops += end.visitors == first ? 0 : 1;
  }

  const Plan* plan_;
  Buffer<Visitor> visitors_;
  Buffer<Stop> stops_;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
