#include "kernels/cuda/plan/quick.hpp"

#include <algorithm>
#include <cmath>

#include "cascade/corners.hpp"
#include "kernels/whole_features.hpp"

namespace haar::kernels::cuda {
namespace {

constexpr int kVoteBits = 29;

// The power of two that keeps any sum of the stage's leaves within `kVoteBits`.
double vote_scale(const model::Tables& tables, const model::Stage& stage) {
  double largest_sum = 0;
  for (int tree = stage.first_tree; tree < end_tree(stage); ++tree) {
    const auto [lowest, highest] = std::ranges::minmax(leaves_of_tree(tables, tree));
    largest_sum += std::max(-lowest, highest);
  }
  int exponent = 0;
  std::frexp(largest_sum, &exponent);
  return std::ldexp(1.0, kVoteBits - exponent);
}

// If every leaf `is_whole`, the f64 sum never rounds and equals the votes, so they leave no doubt. Otherwise
// each vote is off by half a unit at most, and the roundings of the f64 sum stay under one unit in all.
VoteBounds vote_bounds(const model::Stage& stage, double scale, bool is_whole) {
  const auto to_bound = [](double value) {
    constexpr double kBeyondAnySum = 2 << kVoteBits;
    return static_cast<std::int32_t>(std::clamp(std::ceil(value), -kBeyondAnySum, kBeyondAnySum));
  };
  const double margin = is_whole ? 0 : 0.5 * stage.tree_count + 1;
  return {to_bound(stage.threshold * scale - margin), to_bound(stage.threshold * scale + margin)};
}

void add_chain(const model::Tables& tables, std::span<const model::Stage> chain, Votes& votes) {
  const double scale = vote_scale(tables, chain.back());
  bool is_whole = true;
  for (const model::Stage& stage : chain) {
    while (std::ssize(votes.of_leaf) < first_leaf_of_tree(tables, end_tree(stage))) {
      const double scaled = tables.leaves[votes.of_leaf.size()] * scale;
      votes.of_leaf.push_back(static_cast<std::int32_t>(std::lrint(scaled)));
      is_whole = is_whole && votes.of_leaf.back() == scaled;
    }
    votes.of_stage.push_back(vote_bounds(stage, scale, is_whole));
  }
  votes.score_of_vote = is_whole ? 1 / scale : 0;
}

// Adds up the weights of the corners that a node's rectangles share. False if that is not exact or
// leaves too many.
bool merge_corners(const model::Tables& tables, std::size_t index, QuickNode& node) {
  const std::span<const model::Rect> rects =
      tables.rects.subspan(index * model::kRectsPerNode, model::kRectsPerNode);
  const model::Weights& weights = tables.weights[index];
  if (!has_whole_feature(tables, index)) return false;

  std::array<Corner, std::size_t{4} * model::kRectsPerNode> merged{};
  auto* end = merged.begin();
  for (int i = 0; i < model::kRectsPerNode; ++i) {
    const int weight = static_cast<int>(weights.of_rect.at(i));
    if (weight == 0) continue;
    for (int taken = 0; const auto [x, y] : corners_of(rects[i], node.tilted)) {
      const Corner corner{static_cast<std::int16_t>(x), static_cast<std::int16_t>(y),
                          taken++ < 2 ? weight : -weight};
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

Votes to_votes(const model::Tables& tables) {
  Votes votes;
  for (int first = 0, end = 1; end <= std::ssize(tables.stages); ++end) {
    if (continues(tables, end)) continue;
    add_chain(tables, tables.stages.subspan(first, end - first), votes);
    first = end;
  }
  return votes;
}

std::optional<QuickHaar> to_quick_haar(const model::Tables& tables) {
  if (tables.kind != model::FeatureKind::haar || tables.max_tree_nodes > kMaxQuickTreeNodes)
    return std::nullopt;
  const Votes votes = to_votes(tables);
  QuickHaar quick{.stages = {},
                  .nodes = std::vector<QuickNode>(tables.nodes.size()),
                  .score_of_vote = has_chains(tables) ? votes.score_of_vote : 0};
  for (int stage = 0; stage < std::ssize(tables.stages); ++stage) {
    const int first_node = tables.stages[stage].first_node;
    const bool is_score = quick.score_of_vote != 0 && stage + 1 == std::ssize(tables.stages);
    quick.stages.push_back({first_node, end_node(tables, stage) - first_node, votes.of_stage[stage],
                            is_score || continues(tables, stage + 1)});
  }
  for (const int root : tables.roots) quick.nodes[root].parent = -1;
  for (int index = 0; index < std::ssize(tables.nodes); ++index) {
    const auto link_child = [&](int child, bool is_left) {
      if (child < 0) return votes.of_leaf[~child];
      quick.nodes[child].parent = index;
      quick.nodes[child].is_left_child = is_left;
      return 0;
    };
    const model::Node& source = tables.nodes[index];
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

}  // namespace haar::kernels::cuda
