// Forms of a cascade that are quicker to evaluate and still give the exact verdicts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cascade/tables.hpp"

namespace haar::kernels::cuda {

// What a stage's sum of votes proves. Between the two bounds only the exact f64 sum can tell.
struct VoteBounds {
  std::int32_t reject_below;
  std::int32_t accept_from;

  bool operator==(const VoteBounds&) const = default;
};

// The leaves in fixed point, which can be added in any order without overflow. A chain of stages has one
// scale.
struct Votes {
  std::vector<std::int32_t> of_leaf;
  std::vector<VoteBounds> of_stage;
  // If each leaf of the last stage is a whole number of votes, a hit's score is its votes times this. Else 0.
  double score_of_vote = 0;
};

[[nodiscard]] Votes to_votes(const model::Tables& tables);

// Enough for every feature that OpenCV's trainers make.
inline constexpr int kMaxCorners = 9;
// Quick kernels evaluate every node of a tree, which pays only in small trees.
inline constexpr int kMaxQuickTreeNodes = 7;

struct Corner {
  std::int16_t x;
  std::int16_t y;
  std::int32_t weight;

  bool operator==(const Corner&) const = default;
};

// A Haar node whose feature is a weighted sum of integral values, in wrapping 32-bit integers.
struct QuickNode {
  std::array<Corner, kMaxCorners> corners;
  int corner_count;
  bool tilted;
  float threshold;
  std::int32_t left_vote;  // A vote is 0 where the child is another node.
  std::int32_t right_vote;
  int parent;  // An index of the same table, or -1 at a root.
  bool is_left_child;

  bool operator==(const QuickNode&) const = default;
};

struct QuickStage {
  int first_node;
  int node_count;
  VoteBounds bounds;
  bool keeps_votes;  // Whether a window's votes go on, to the next stage of a chain or to its score.

  bool operator==(const QuickStage&) const = default;
};

// Nodes and stages keep their indices from `Tables`.
struct QuickHaar {
  std::vector<QuickStage> stages;
  std::vector<QuickNode> nodes;
  double score_of_vote;  // As in `Votes`, but only for a cascade with chains.

  // Whether this cascade begins with the given stages, as those of "kernels/cuda/compiled_cascades.hpp".
  [[nodiscard]] bool begins_with(std::span<const QuickStage> first_stages,
                                 std::span<const QuickNode> their_nodes) const;
};

// Empty for LBP, for large trees, and where f32 rounding could change a feature's value.
[[nodiscard]] std::optional<QuickHaar> to_quick_haar(const model::Tables& tables);

}  // namespace haar::kernels::cuda
