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
#include <type_traits>
#include <utility>

#include "kernels/simd/stages/nodes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class DeepTrees {
 public:
  explicit DeepTrees(const Plan& plan) : plan_(&plan), visitors_(4 * room(plan)), stops_(2 * room(plan)) {}

  // Adds to the tally what the windows lose in one tree, a row of its nodes after another.
  template <class Nodes, class Vectors, class Sums>
  HWY_INLINE void add(const FilterNode* tree, const Source& source, Vectors vectors, Sums& tally) const {
    const Nodes features(*plan_, source);
    Row row{visitors_.at(0), visitors_.at(kRoom), stops_.at(0)};
    Row below{visitors_.at(2 * kRoom), visitors_.at(3 * kRoom), stops_.at(kRoom)};
    int count = 0;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      row.lefts[count] = {to_mask(kI16, vectors[i].live), vectors[i].offset, static_cast<int>(i)};
      count += vectors[i].live != 0 ? 1 : 0;
    }
    row.stops[0] = {row.lefts, count, 0};
    for (std::size_t stops = 1; stops > 0; std::swap(row, below)) {
      Row end = below;
      for (const Stop& stop : std::span(row.stops, stops)) {
        const FilterNode& node = tree[stop.slot];
        const std::span<const Visitor> visitors(stop.first, Vectors::extent == 1 ? 1 : stop.visitors);
        Visitor* lefts = end.lefts;
        Visitor* rights = end.rights;
        const auto part = [&, fork = Fork(node)](std::size_t i, Sides sides) HAAR_LAMBDA {
          const int offset = visitors[i].offset;
          const int index = Vectors::extent == 1 ? 0 : visitors[i].index;
          const Sides taken = fork.part(visitors[i].lanes, sides, tally, index);
          send(taken.left, offset, index, lefts);
          send(taken.right, offset, index, rights);
        };
        if constexpr (Vectors::extent == 1) {
          features.visit(node, vectors, part);
        } else if (std::is_same_v<Nodes, LbpNodes> && source.is_column &&
                   2 * visitors.size() > vectors.size()) {
          // Sweeping a whole column costs as much as visiting half of it.
          VectorArray<Mask, kMostVectors> go_right;
          features.visit(node, vectors,
                         [&](std::size_t i, Sides sides) HAAR_LAMBDA { go_right[i] = sides.right; });
          for (std::size_t i = 0; i < visitors.size(); ++i) {
            const Mask right = go_right[visitors[i].index];
            part(i, Sides{hn::Not(right), right});
          }
        } else {
          features.visit(node, visitors, part);
        }
        add_stop(node.left, end.lefts, lefts, end.stops);
        add_stop(node.right, end.rights, rights, end.stops);
      }
      stops = end.stops - below.stops;
    }
  }

 private:
  // A window is at one node at most, so a row of a tree has no more visitors than there are windows. Lists
  // are written one place past their end.
  static constexpr std::size_t kRoom = kMostVectors * kLanes + 1;
  static std::size_t room(const Plan& plan) { return has_deep_trees(*plan.cascade) ? kRoom : 0; }

  struct Visitor {
    Mask lanes;
    int offset;
    int index;  // Among the vectors.
  };
  // A node that windows reach.
  struct Stop {
    const Visitor* first;
    int visitors;
    int slot;
  };
  // The visitors of its left children and of its right ones grow apart, so that one pass lists both.
  struct Row {
    Visitor* lefts;
    Visitor* rights;
    Stop* stops;
  };

  static HWY_INLINE void send(Mask lanes, int offset, int index, Visitor*& end) {
    *end = {lanes, offset, index};
    end += hn::AllFalse(kI16, lanes) ? 0 : 1;
  }

  // Keeps the visitors from `first` to `end`, unless their way ends at this branch.
  static HWY_INLINE void add_stop(const Branch& branch, Visitor*& first, const Visitor* end, Stop*& stops) {
    const int count = static_cast<int>(end - first) * static_cast<int>(branch.slot != 0);
    *stops = {first, count, branch.slot};
    stops += static_cast<int>(count != 0);
    first += count;
  }

  const Plan* plan_;
  Buffer<Visitor> visitors_;
  Buffer<Stop> stops_;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
