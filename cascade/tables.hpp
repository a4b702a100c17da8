// A cascade as flat, parallel tables. Every row is 4 or 16 bytes, so that a GPU reads it as one
// `int` or `int4` texel.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace haar::model {

inline constexpr int kMaxWindowSide = 256;
inline constexpr int kRectsPerNode = 3;
inline constexpr int kSubsetWordsPerNode = 8;

enum class FeatureKind : std::uint8_t { haar, lbp };

// A stage *continues* the one before it if it repeats all of that one's trees and adds more. Such stages form
// a *chain*, whose trees are stored once, and a kernel may carry a window's sum from each to the next.
struct alignas(16) Stage {
  int first_tree;  // With `tree_count`, all of its trees, repeated or not.
  int tree_count;
  int first_node;   // Of its own trees: those that it does not repeat.
  float threshold;  // A smaller sum of leaves rejects the window.
};

// A child is a later node of the same tree or, when negative, the leaf `~child`.
struct alignas(16) Node {
  int left;
  int right;
  float threshold;  // Haar only.
  int tilted;       // Haar only: 1 when the rectangles are turned by 45 degrees.
};

struct alignas(16) Rect {
  int x;
  int y;
  int width;
  int height;

  bool operator==(const Rect&) const = default;
};

// One weight for each rectangle of a Haar node; 0 where it has no such rectangle.
struct alignas(16) Weights {
  std::array<float, kRectsPerNode> of_rect;

  bool operator==(const Weights&) const = default;
};

// Borrowed, valid tables: kernels index them without checks.
struct Tables {
  FeatureKind kind = FeatureKind::haar;
  int window_width = 0;
  int window_height = 0;
  bool has_tilted = false;
  int max_tree_nodes = 0;

  std::span<const Stage> stages;
  std::span<const int> roots;  // By tree. A tree's nodes are consecutive, parents first.
  std::span<const Node> nodes;
  std::span<const float> leaves;
  std::span<const Rect> rects;             // By node: three for Haar; for LBP, the top left cell.
  std::span<const Weights> weights;        // By node, Haar only.
  std::span<const std::uint32_t> subsets;  // Eight words a node, LBP only: the codes that go left.
};

// A tree's root, or for the tree after the last, the number of nodes.
[[nodiscard]] inline int first_node_of_tree(const Tables& tables, int tree) {
  return tree < std::ssize(tables.roots) ? tables.roots[tree] : static_cast<int>(tables.nodes.size());
}

// Leaves are stored tree by tree, and a tree has one more of them than it has nodes.
[[nodiscard]] inline int first_leaf_of_tree(const Tables& tables, int tree) {
  return tree + first_node_of_tree(tables, tree);
}

[[nodiscard]] inline std::span<const float> leaves_of_tree(const Tables& tables, int tree) {
  const int first = first_leaf_of_tree(tables, tree);
  return tables.leaves.subspan(first, first_leaf_of_tree(tables, tree + 1) - first);
}

[[nodiscard]] constexpr int end_tree(const Stage& stage) { return stage.first_tree + stage.tree_count; }

[[nodiscard]] constexpr bool continues(const Stage& stage, const Stage& previous) {
  return stage.first_tree == previous.first_tree;
}

// False for the stage after the last, too.
[[nodiscard]] inline bool continues(const Tables& tables, int stage) {
  return stage > 0 && stage < std::ssize(tables.stages) &&
         continues(tables.stages[stage], tables.stages[stage - 1]);
}

[[nodiscard]] inline bool has_trees(const Tables& tables) { return tables.max_tree_nodes > 1; }

[[nodiscard]] inline bool has_chains(const Tables& tables) {
  return std::ranges::adjacent_find(tables.stages, {}, &Stage::first_tree) != tables.stages.end();
}

[[nodiscard]] inline int first_own_tree(const Tables& tables, int stage) {
  return stage == 0 ? 0 : end_tree(tables.stages[stage - 1]);
}

// One past the last node of a stage.
[[nodiscard]] inline int end_node(const Tables& tables, int stage) {
  const auto next = static_cast<std::size_t>(stage) + 1;
  return next < tables.stages.size() ? tables.stages[next].first_node : static_cast<int>(tables.nodes.size());
}

[[nodiscard]] inline bool adds_only_stumps(const Tables& tables, int stage) {
  return end_node(tables, stage) - tables.stages[stage].first_node ==
         end_tree(tables.stages[stage]) - first_own_tree(tables, stage);
}

}  // namespace haar::model
