// A Haar feature from its edges. plan/edges.hpp tells what those are.

#if defined(HAAR_SIMD_EDGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_EDGES_INL
#undef HAAR_SIMD_EDGES_INL
#else
#define HAAR_SIMD_EDGES_INL
#endif

#include "kernels/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

// Calls `use` with a function from the aligned origin of a vector of windows to their feature.
template <class Use>
HWY_INLINE void with_edges([[maybe_unused]] const Edges& edges, [[maybe_unused]] Use use) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  using Origin = const std::uint16_t*;
  const auto rows = load_offsets<4>(edges.rows.data());
  VectorArray<U16, 4> lanes;
  VectorArray<U16, 4> weights;
  for (const int i : {0, 1, 2, 3}) {
    lanes[i] = hn::Add(hn::Iota(kU16, 0), hn::BitCast(kU16, broadcast(edges.shifts[i])));
    weights[i] = hn::BitCast(kU16, broadcast(edges.weights[i]));
  }
  struct Belt {
    U16 low;
    U16 high;
  };
  const auto belt = [&](Origin origin, int top) HAAR_LAMBDA {
    const auto half = [&](Origin start) HAAR_LAMBDA {
      return hn::Sub(hn::Load(kU16, start + rows[top + 1]), hn::Load(kU16, start + rows[top]));
    };
    return Belt{half(origin), half(once(origin + kLanes))};
  };
  const auto edge = [&](const Belt& from, int i) HAAR_LAMBDA {
    return hn::Mul(weights[i], U16{_mm512_permutex2var_epi16(from.low.raw, lanes[i].raw, from.high.raw)});
  };
  const auto two_edges = [&](const Belt& from, int first)
                             HAAR_LAMBDA { return hn::Add(edge(from, first), edge(from, first + 1)); };

  if (edges.form == Edges::two_belts) {
    use([&](Origin origin)
            HAAR_LAMBDA { return hn::Add(two_edges(belt(origin, 0), 0), two_edges(belt(origin, 2), 2)); });
  } else if (edges.form == Edges::one_belt) {
    use([&](Origin origin) HAAR_LAMBDA {
      const Belt only = belt(origin, 0);
      return hn::Add(two_edges(only, 0), two_edges(only, 2));
    });
  } else {
    use([&](Origin origin) HAAR_LAMBDA {
      const Belt upper = belt(origin, 0);
      const Belt lower = belt(origin, 1);
      const Belt both{hn::Sub(lower.low, upper.low), hn::Sub(lower.high, upper.high)};
      return hn::Add(two_edges(both, 0), edge(both, 2));
    });
  }
#else
  static_assert(kLanes != kEdgeLanes);
#endif
}

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
