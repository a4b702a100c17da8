// The filter's nodes, each for some vectors of windows.
//
// Loads set the pace. So a node goes through all the vectors in turn, with its constants in registers: each
// kind has `visit(node, vectors, take)`, which calls `take(i, sides)` for every vector.

#if defined(HAAR_SIMD_NODES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_NODES_INL
#undef HAAR_SIMD_NODES_INL
#else
#define HAAR_SIMD_NODES_INL
#endif

#include <span>

#include "kernels/simd/lanes-inl.hpp"
#include "kernels/simd/stages/edges-inl.hpp"
#include "kernels/simd/stages/lbp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

// Where vectors of windows are read from.
struct Source {
  Layout::Kind layout;
  const std::uint16_t* integrals;
  const std::int16_t* deviations;
  std::int16_t* losses;    // What each window has lost so far in a chain of stages.
  bool is_column = false;  // Whether each vector lies right below the one before.
};

// The most vectors that take a stage together.
inline constexpr std::size_t kMostVectors = 4096 / kLanes;

struct WindowVector {
  int offset;  // Of its first window, in the integrals, the deviations and the losses.
  int first_window;
  LaneSet live;
  LaneSet doubtful;  // The live windows that the latest stage may yet reject, if it was asked to tell.
};

// The windows that surely take each side of a node.
struct Sides {
  Mask left;
  Mask right;
};

// What a node of a tree adds to a tally.
class Fork {
 public:
  HWY_INLINE explicit Fork(const FilterNode& node)
      : loss_(broadcast(node.loss)),
        left_avoided_(broadcast(node.left.avoided)),
        right_avoided_(broadcast(node.right.avoided)) {}

  // Returns those of the windows `here` that take each side.
  template <class Sums>
  HWY_INLINE Sides part(Mask here, Sides sides, Sums& tally, std::size_t vector) const {
    const Sides taken{hn::And(here, sides.left), hn::And(here, sides.right)};
    tally.lose(vector, taken.right, loss_);
    tally.avoid(vector, taken.left, left_avoided_);
    tally.avoid(vector, taken.right, right_avoided_);
    return taken;
  }

 private:
  I16 loss_;
  I16 left_avoided_;
  I16 right_avoided_;
};

class HaarNodes {
 public:
  HaarNodes(const Plan& plan, const Source& source)
      : source_(source),
        corners_(plan.corners[source.layout].data()),
        strip_scales_(plan.strip_scales.data()),
        edges_(plan.edges.data()) {}

  template <class Vectors, class Take>
  HWY_INLINE void visit(const FilterNode& node, Vectors vectors, Take take) const {
    const auto visit_with = [&](I16 slack, auto feature) HAAR_LAMBDA {
      const I16 left_below = broadcast(node.left_below);
      const I16 right_above = broadcast(node.right_above);
      for (std::size_t i = 0; i < vectors.size(); ++i) {
        const I16 deviation = hn::Load(kI16, source_.deviations + vectors[i].offset);
        const I16 lowest = hn::BitCast(kI16, feature(once(source_.integrals + vectors[i].offset)));
        take(i, Sides{hn::Gt(hn::Sub(hn::Neg(slack), lowest), hn::MulHigh(deviation, left_below)),
                      hn::Gt(lowest, hn::MulHigh(deviation, right_above))});
      }
    };
    const int* corners = corners_ + node.index;
    const auto weight = [&](int i) HAAR_LAMBDA { return hn::BitCast(kU16, broadcast(node.weights[i])); };
    const I16 no_slack = hn::Zero(kI16);
    if constexpr (kLanes == kEdgeLanes && Vectors::extent != 1) {
      if (const int edges = node.edges[source_.layout]; edges >= 0)
        return with_edges(edges_[edges], [&](auto feature) HAAR_LAMBDA { visit_with(no_slack, feature); });
    }
    if (node.shape == Shape::two_rects) {
      visit_with(no_slack, [at = load_offsets<8>(corners), first = weight(0),
                            second = weight(1)](Origin origin) HAAR_LAMBDA {
        return hn::Add(hn::Mul(first, strip_sum(kU16, origin, at.data())),
                       hn::Mul(second, strip_sum(kU16, origin, &at[4])));
      });
    } else if (node.shape == Shape::halves) {
      visit_with(no_slack, [at = load_offsets<6>(corners)](Origin origin)
                               HAAR_LAMBDA { return halves(origin, at.data()); });
    } else if (node.shape == Shape::checkers) {
      visit_with(no_slack, [at = load_offsets<9>(corners), first = weight(0)](Origin origin)
                               HAAR_LAMBDA { return hn::Mul(first, checkers(origin, at.data())); });
    } else if (node.shape == Shape::three_rects) {
      visit_with(no_slack, [&](Origin origin) HAAR_LAMBDA {
        const auto term = [&](int i) HAAR_LAMBDA {
          return hn::Mul(weight(i),
                         strip_sum(kU16, origin, load_offsets<4>(corners + std::ptrdiff_t{4} * i).data()));
        };
        return hn::Add(hn::Add(term(0), term(1)), term(2));
      });
    } else {
      visit_with(broadcast(node.weights[1]),
                 [&, start = broadcast(node.weights[0]),
                  scales = std::span(strip_scales_ + node.first_scale, node.strips)](Origin origin)
                     HAAR_LAMBDA { return hn::Add(start, scaled_strips(origin, corners, scales)); });
    }
  }

 private:
  using Origin = const std::uint16_t*;

  static HWY_INLINE U16 halves(Origin origin, const std::size_t* at) {
    const U16 edge = hn::Sub(hn::LoadU(kU16, origin + at[4]), hn::LoadU(kU16, origin + at[5]));
    return hn::Add(strip_sum(kU16, origin, at), hn::Add(edge, edge));
  }

  static HWY_INLINE U16 checkers(Origin origin, const std::size_t* at) {
    const auto load = [&](int i) HAAR_LAMBDA { return hn::LoadU(kU16, origin + at[i]); };
    const auto four = [&](int i) HAAR_LAMBDA {
      return hn::Add(hn::Add(load(i), load(i + 1)), hn::Add(load(i + 2), load(i + 3)));
    };
    return hn::Add(four(0), hn::ShiftLeft<1>(hn::Sub(hn::ShiftLeft<1>(load(8)), four(4))));
  }

  static HWY_INLINE I16 scaled_strips(Origin origin, const int* corners, std::span<const Constant> scales) {
    I16 sum = hn::Zero(kI16);
    for (const Constant& scale : scales) {
      const I16 strip = hn::BitCast(kI16, strip_sum(kU16, origin, load_offsets<4>(corners).data()));
      sum = hn::Add(sum, hn::MulHigh(hn::Xor(strip, hn::Set(kI16, INT16_MIN)), broadcast(scale)));
      corners += 4;
    }
    return sum;
  }

  Source source_;
  const int* corners_;
  const Constant* strip_scales_;
  const Edges* edges_;
};

class LbpNodes {
 public:
  LbpNodes(const Plan& plan, const Source& source)
      : source_(source),
        layout_(&plan.layouts[source.layout]),
        cells_(plan.cascade->rects.data()),
        subsets_(plan.subsets.data()) {}

  template <class Vectors, class Take>
  HWY_INLINE void visit(const FilterNode& node, Vectors vectors, Take take) const {
    const LbpNode lbp(cells_[node.index], subsets_ + std::ptrdiff_t{model::kSubsetWordsPerNode} * node.index,
                      *layout_);
    const auto take_right = [&](std::size_t i, Mask right)
                                HAAR_LAMBDA { take(i, Sides{hn::Not(right), right}); };
    const auto origin = [&](std::size_t i) { return source_.integrals + vectors[i].offset; };
    if (HWY_UNLIKELY(!lbp.has_small_cells())) {
      for (std::size_t i = 0; i < vectors.size(); ++i) take_right(i, lbp.large_is_in_subset(origin(i)));
    } else if (std::is_same_v<Vectors, std::span<WindowVector>> && source_.is_column) {
      lbp.sweep(origin(0), static_cast<int>(vectors.size()), source_.layout == Layout::split ? 2 : 1,
                take_right);
    } else {
      for (std::size_t i = 0; i < vectors.size(); ++i) take_right(i, lbp.is_in_subset(origin(i)));
    }
  }

 private:
  Source source_;
  const Layout* layout_;
  const model::Rect* cells_;
  const std::uint32_t* subsets_;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
