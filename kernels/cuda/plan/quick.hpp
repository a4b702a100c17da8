// A form of a cascade that is quicker to evaluate and still gives the exact verdicts.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cascade/tables.hpp"

namespace haar::kernels::cuda {

inline constexpr int kMaxCorners = 4 * model::kRectsPerNode;
// Quick kernels evaluate every node of a tree, which pays only in small trees.
inline constexpr int kMaxQuickTreeNodes = 7;

struct Corner {
  std::int16_t x;
  std::int16_t y;
  std::int32_t weight;

  bool operator==(const Corner&) const = default;
};

// When a node votes: its ancestors lead to it, and it goes left. The top bit stands for the node itself, and
// each lower one for the node before.
struct Path {
  static constexpr int kOwnBit = 7;

  std::uint8_t nodes;
  std::uint8_t gone_left;

  bool operator==(const Path&) const = default;
};
static_assert(kMaxQuickTreeNodes <= Path::kOwnBit + 1);

// A vote is a difference of leaves in fixed point: going left exchanges the rightmost leaf below this node
// for the rightmost below its left child. A tree's votes thus add up to its leaf less its rightmost leaf.
struct QuickNode {
  std::int32_t vote;
  Path path;
  // The rest is for Haar, whose feature is a weighted sum of integral values in wrapping 32-bit integers.
  bool tilted;
  float threshold;
  int corner_count;
  std::array<Corner, kMaxCorners> corners;

  bool operator==(const QuickNode&) const = default;
};

// What a stage's sum of votes proves. Between the two bounds only the exact f64 sum can tell.
struct VoteBounds {
  std::int32_t reject_below;
  std::int32_t accept_from;
};

struct QuickStage {
  int first_node;
  int node_count;
  VoteBounds bounds;
  bool keeps_votes;  // Whether a window's votes go on, to the next stage of a chain or to its score.
};

// Turns a sum of votes into a sum of leaves.
struct VoteScale {
  double unit = 0;
  std::uint32_t rightmost_leaves = 0;

  [[nodiscard]] constexpr double leaves(int votes) const {
    return static_cast<std::int32_t>(rightmost_leaves + votes) * unit;
  }
};

// A hit's score is the leaves of its votes plus those of its *fine* votes, which hold what rounding took from
// the others. Both units are 0 if that is not exact, and the fine one is if nothing was rounded.
struct Scoring {
  VoteScale coarse;
  VoteScale fine;
};

// The first stages, up to one with a large tree or a Haar feature that f32 might round. Nodes and stages keep
// their indices from `Tables`.
struct QuickCascade {
  std::vector<QuickStage> stages;
  std::vector<QuickNode> nodes;
  Scoring scoring;
  std::vector<std::int32_t> fine_votes;  // Of so many of the last nodes.
};

[[nodiscard]] QuickCascade to_quick(const model::Tables& tables);

}  // namespace haar::kernels::cuda
