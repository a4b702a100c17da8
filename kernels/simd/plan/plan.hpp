// A cascade prepared for the vector kernels.
//
// Nearly all their time goes to a *filter*: the cascade in 16-bit arithmetic, which counts only what its
// rounding leaves certain. It never rejects a hit, and the few windows that it passes are checked exactly.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cascade/tables.hpp"
#include "kernels/simd/plan/constant.hpp"
#include "kernels/simd/plan/edges.hpp"
#include "kernels/simd/plan/layout.hpp"

namespace haar::kernels::simd {

// The filter holds a window's standard deviation as a whole number of these parts of a grey level.
inline constexpr int kDeviationScale = 256;

// How the filter computes a Haar feature from the integral values a, b, c, ... at its corners.
enum class Shape : std::uint8_t {
  halves,       // (a + b - c - d) + 2 (e - f)
  two_rects,    // The first weight times (a + b - c - d), plus the second times (e + f - g - h).
  three_rects,  // Likewise.
  checkers,     // The first weight times ((a + b + c + d) - 2 (e + f + g + h) + 4 i).
  scaled,       // Any other, and any that may overflow: a sum of strips, each scaled down.
};

struct Branch {
  int slot = 0;      // The child's number within its tree, or 0 where a window's way ends.
  Constant avoided;  // By how much the worst leaf on this side loses less than the worst of both.
};

// A leaf's *loss* is how far it lies below the best leaf of its tree, in fixed point.
// A Haar node whose feature is left blank is sure of no window, which leaves it to the exact check.
struct FilterNode {
  Shape shape = Shape::scaled;
  bool is_reversed = false;  // The sides are swapped where needed, so that the best leaf lies to the left.
  std::uint16_t strips = 0;
  std::array<std::int16_t, Layout::kKinds> edges{-1, -1, -1};  // By layout: in `Plan::edges`, if it has any.
  int index = 0;        // Haar: of the first corner. LBP: of the node in the cascade.
  int first_scale = 0;  // In `Plan::strip_scales`.
  // A scaled feature has two others here: the start of its sum, and its *slack*, by which it may exceed that
  // sum.
  std::array<Constant, model::kRectsPerNode> weights;
  Constant right_above;  // Times the deviation, over 2^16: a feature above it surely goes right.
  Constant left_below;   // Likewise, a negated feature above it surely goes left.
  Constant loss;         // By how much the best leaf to the right loses more than that to the left.
  int slot = 0;
  Branch left;
  Branch right;
};

struct FilterStage {
  int first_node = 0;
  int end_node = 0;
  std::span<const int> roots;  // Of its own trees.
  bool is_stumps = false;
  bool continues = false;     // Whether it takes over each window's loss from the stage before.
  bool is_continued = false;  // Whether the next stage does.
  Constant carried_share;     // See `Losses` for these four.
  Constant own_share;
  Constant reject_above;
  Constant accept_above;
  // With fewer live windows than this in a vector, it is cheaper to pack them with others. 1 or more.
  int fewest_neighbours = 0;
  int fewest_packed = 0;
};

struct Plan {
  const model::Tables* cascade = nullptr;
  std::array<Layout, Layout::kKinds> layouts;

  std::vector<FilterStage> stages;   // The first stage at least, and in a long cascade not all.
  std::size_t first_late_stage = 0;  // From here on, a tile's last few windows wait for those of other tiles.
  std::vector<FilterNode> nodes;
  std::array<std::vector<int>, Layout::kKinds> corners;
  std::vector<Constant> strip_scales;
  std::vector<Edges> edges;
  std::vector<std::uint32_t> subsets;  // By LBP node: the codes that take the filter's right side.
};

// In larger trees it pays to skip the nodes that no window of a vector reaches.
inline constexpr int kMostShallowNodes = 7;
inline bool has_deep_trees(const model::Tables& cascade) {
  return cascade.max_tree_nodes > kMostShallowNodes;
}

// For vectors of `lanes` 16-bit values. The cascade must outlive the plan.
[[nodiscard]] Plan make_plan(const model::Tables& cascade, int lanes);

}  // namespace haar::kernels::simd
