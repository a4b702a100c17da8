#include "kernels/cuda/plan/quick.hpp"

#include <algorithm>
#include <cmath>

namespace haar::model {
namespace {

constexpr int kVoteBits = 29;

// Calls `visit(tree's number in the stage, leaf)` for each leaf of a stage.
template <class Visit>
void for_each_leaf(const Tables& tables, int stage_index, Visit visit) {
  const Stage& stage = tables.stages[stage_index];
  int tree = -1;
  for (int node = stage.first_node; node < end_node(tables, stage_index); ++node) {
    if (tree + 1 < stage.tree_count && tables.roots[stage.first_tree + tree + 1] == node) ++tree;
    for (const int child : {tables.nodes[node].left, tables.nodes[node].right}) {
      if (child < 0) visit(tree, ~child);
    }
  }
}

// The power of two that keeps any sum of the stage's leaves within `kVoteBits`.
double vote_scale(const Tables& tables, int stage) {
  std::vector<float> largest_of_tree(tables.stages[stage].tree_count);
  for_each_leaf(tables, stage, [&](int tree, int leaf) {
    largest_of_tree[tree] = std::max(largest_of_tree[tree], std::abs(tables.leaves[leaf]));
  });
  double largest_sum = 0;
  for (const float largest : largest_of_tree) largest_sum += largest;
  int exponent = 0;
  std::frexp(largest_sum, &exponent);
  return std::ldexp(1.0, kVoteBits - exponent);
}

VoteBounds vote_bounds(const Stage& stage, double scale) {
  // Each vote is off by half a unit at most. The roundings of the f64 sum stay under one unit in all.
  const double margin = 0.5 * stage.tree_count + 1;
  const auto to_bound = [](double value) {
    constexpr double kBeyondAnySum = 2 << kVoteBits;
    return static_cast<std::int32_t>(std::clamp(value, -kBeyondAnySum, kBeyondAnySum));
  };
  return {to_bound(std::floor(stage.threshold * scale - margin)),
          to_bound(std::ceil(stage.threshold * scale + margin))};
}

std::array<Corner, 4> corners_of(const Rect& rect, bool tilted, int weight) {
  const auto corner = [](int x, int y, int signed_weight) {
    return Corner{static_cast<std::int16_t>(x), static_cast<std::int16_t>(y), signed_weight};
  };
  const auto [x, y, a, b] = rect;
  if (tilted) {
    return {corner(x, y, weight), corner(x - b, y + b, -weight), corner(x + a, y + a, -weight),
            corner(x + a - b, y + a + b, weight)};
  }
  return {corner(x, y, weight), corner(x + a, y, -weight), corner(x, y + b, -weight),
          corner(x + a, y + b, weight)};
}

// f32 arithmetic is exact, and so equal to integer arithmetic, on whole numbers below 2^24.
bool is_whole_in_f32(std::span<const Rect> rects, const Weights& weights, bool tilted) {
  double largest_value = 0;
  for (int i = 0; i < kRectsPerNode; ++i) {
    const double weight = weights.of_rect.at(i);
    if (weight != std::trunc(weight)) return false;
    const int pixels = rects[i].width * rects[i].height * (tilted ? 2 : 1);
    largest_value += std::abs(weight) * std::max(pixels, 1) * 255;
  }
  return largest_value < 1 << 24;
}

// Adds up the weights of the corners that a node's rectangles share. False if that is not exact or
// leaves too many.
bool merge_corners(const Tables& tables, std::size_t index, QuickNode& node) {
  const std::span<const Rect> rects = tables.rects.subspan(index * kRectsPerNode, kRectsPerNode);
  const Weights& weights = tables.weights[index];
  if (!is_whole_in_f32(rects, weights, node.tilted)) return false;

  std::array<Corner, std::size_t{4} * kRectsPerNode> merged{};
  auto* end = merged.begin();
  for (int i = 0; i < kRectsPerNode; ++i) {
    const int weight = static_cast<int>(weights.of_rect.at(i));
    if (weight == 0) continue;
    for (const Corner& corner : corners_of(rects[i], node.tilted, weight)) {
      auto* same = std::find_if(merged.begin(), end, [&](const Corner& other) {
        return other.x == corner.x && other.y == corner.y;
      });
      if (same == end) {
        *end++ = corner;
      } else {
        same->weight += corner.weight;
      }
    }
  }
  end = std::remove_if(merged.begin(), end, [](const Corner& corner) { return corner.weight == 0; });
  node.corner_count = static_cast<int>(end - merged.begin());
  if (node.corner_count > kMaxCorners) return false;
  std::copy(merged.begin(), end, node.corners.begin());
  return true;
}

}  // namespace

Votes to_votes(const Tables& tables) {
  Votes votes{.of_leaf = std::vector<std::int32_t>(tables.leaves.size()), .of_stage = {}};
  for (int stage = 0; stage < std::ssize(tables.stages); ++stage) {
    const double scale = vote_scale(tables, stage);
    for_each_leaf(tables, stage, [&](int /*tree*/, int leaf) {
      votes.of_leaf[leaf] = static_cast<std::int32_t>(std::lrint(tables.leaves[leaf] * scale));
    });
    votes.of_stage.push_back(vote_bounds(tables.stages[stage], scale));
  }
  return votes;
}

std::optional<QuickHaar> to_quick_haar(const Tables& tables) {
  if (tables.kind != FeatureKind::haar || tables.max_tree_nodes > kMaxQuickTreeNodes) return std::nullopt;
  const Votes votes = to_votes(tables);
  QuickHaar quick{.stages = {}, .nodes = std::vector<QuickNode>(tables.nodes.size())};
  for (int stage = 0; stage < std::ssize(tables.stages); ++stage) {
    const int first_node = tables.stages[stage].first_node;
    quick.stages.push_back({first_node, end_node(tables, stage) - first_node, votes.of_stage[stage]});
  }
  for (const int root : tables.roots) quick.nodes[root].parent = -1;
  for (int index = 0; index < std::ssize(tables.nodes); ++index) {
    const auto link_child = [&](int child, bool is_left) {
      if (child < 0) return votes.of_leaf[~child];
      quick.nodes[child].parent = index;
      quick.nodes[child].is_left_child = is_left;
      return 0;
    };
    const Node& source = tables.nodes[index];
    QuickNode& node = quick.nodes[index];
    node.tilted = source.tilted != 0;
    node.threshold = source.threshold;
    node.left_vote = link_child(source.left, true);
    node.right_vote = link_child(source.right, false);
    if (!merge_corners(tables, index, node)) return std::nullopt;
  }
  return quick;
}

bool QuickHaar::begins_with(std::span<const QuickStage> first_stages,
                            std::span<const QuickNode> their_nodes) const {
  return first_stages.size() <= stages.size() &&
         std::equal(first_stages.begin(), first_stages.end(), stages.begin()) &&
         std::equal(their_nodes.begin(), their_nodes.end(), nodes.begin());
}

}  // namespace haar::model
