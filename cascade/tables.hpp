// A cascade as flat, parallel tables. Every row is 4 or 16 bytes, so that a GPU reads it as one
// `int` or `int4` texel.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace haar::model {

inline constexpr int kMaxWindowSide = 256;
inline constexpr int kRectsPerNode = 3;
inline constexpr int kSubsetWordsPerNode = 8;

enum class FeatureKind : std::uint8_t { haar, lbp };

struct alignas(16) Stage {
  int first_tree;
  int tree_count;
  int first_node;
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
};

// One weight for each rectangle of a Haar node; 0 where it has no such rectangle.
struct alignas(16) Weights {
  std::array<float, kRectsPerNode> of_rect;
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

// One past the last node of a stage.
[[nodiscard]] inline int end_node(const Tables& tables, int stage) {
  const auto next = static_cast<std::size_t>(stage) + 1;
  return next < tables.stages.size() ? tables.stages[next].first_node : static_cast<int>(tables.nodes.size());
}

}  // namespace haar::model
