// A cheaper way to compute a Haar feature for a vector of neighbouring windows.
//
// A load of 512 bits that is not aligned spans two cache lines, and costs as much as loading both. Those two
// lines, though, hold that row of all the windows. So the rows of a rectangle are subtracted once, as a
// *belt*, and each of its upright *edges* is shifted out of the difference.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "cascade/tables.hpp"
#include "kernels/simd/plan/constant.hpp"
#include "kernels/simd/plan/layout.hpp"

namespace haar::kernels::simd {

// Narrower vectors have no such shift, and most of their loads stay within a line.
inline constexpr int kEdgeLanes = 32;

struct Edges {
  enum Form : std::uint8_t {
    one_belt,   // Four edges of the second row less the first.
    two_belts,  // Two edges of that, and two of the fourth row less the third.
    checkers,   // Three edges of the first row plus the third, less twice the second.
  };

  Form form = one_belt;
  std::array<int, 4> rows{};       // Offsets, rounded down to a whole vector. Two vectors are read from each.
  std::array<Constant, 4> shifts;  // What that rounding took from each edge.
  std::array<Constant, 4> weights;
};

// For `gain` times a whole, upright feature. Gives nothing if it has none of the forms in this layout.
[[nodiscard]] std::optional<Edges> find_edges(const model::Tables& cascade, int node, int gain,
                                              const Layout& layout);

}  // namespace haar::kernels::simd
