#include "kernels/cuda/plan/quick.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <ranges>

#include "cascade/corners.hpp"
#include "kernels/whole_features.hpp"

namespace haar::kernels::cuda {
namespace {

constexpr int kVoteBits = 29;

bool is_quick(const model::Tables& tables, int tree) {
  const auto nodes = std::views::iota(tables.roots[tree], first_node_of_tree(tables, tree + 1));
  return nodes.size() <= kMaxQuickTreeNodes &&
         (tables.kind == model::FeatureKind::lbp ||
          std::ranges::all_of(nodes, [&](int node) { return has_whole_feature(tables, node); }));
}

// Adds up the weights of the corners that a node's rectangles share.
void merge_corners(const model::Tables& tables, std::size_t index, QuickNode& node) {
  auto* end = node.corners.begin();
  for (std::size_t i = 0; i < model::kRectsPerNode; ++i) {
    const int weight = static_cast<int>(tables.weights[index].of_rect.at(i));
    const model::Rect rect = tables.rects[index * model::kRectsPerNode + i];
    for (int taken = 0; const auto [x, y] : corners_of(rect, node.tilted)) {
      const Corner corner{static_cast<std::int16_t>(x), static_cast<std::int16_t>(y), 0};
      auto* same = std::find_if(node.corners.begin(), end, [&](const Corner& other) {
        return other.x == corner.x && other.y == corner.y;
      });
      if (same == end) *end++ = corner;
      same->weight += taken++ < 2 ? weight : -weight;
    }
  }
  end = std::remove_if(node.corners.begin(), end, [](const Corner& corner) { return corner.weight == 0; });
  std::fill(end, node.corners.end(), Corner{});
  node.corner_count = static_cast<int>(end - node.corners.begin());
}

// All but their votes.
std::vector<QuickNode> quick_nodes(const model::Tables& tables, int count) {
  constexpr unsigned kOwn = 1U << Path::kOwnBit;
  std::vector<QuickNode> nodes(count, {0, {kOwn, kOwn}, false, 0, 0, {}});
  for (int index = 0; index < count; ++index) {
    const model::Node& source = tables.nodes[index];
    QuickNode& node = nodes[index];
    const auto lead_to = [&](int child, unsigned gone_left) {
      if (child < 0) return;
      nodes[child].path.nodes |= node.path.nodes >> (child - index);
      nodes[child].path.gone_left |= gone_left >> (child - index);
    };
    lead_to(source.left, node.path.gone_left);
    lead_to(source.right, node.path.gone_left & ~kOwn);
    if (tables.kind == model::FeatureKind::lbp) continue;
    node.tilted = source.tilted != 0;
    node.threshold = source.threshold;
    merge_corners(tables, index, node);
  }
  return nodes;
}

// The power of two that keeps any sum of the stage's leaves within `kVoteBits`.
double vote_unit(const model::Tables& tables, const model::Stage& stage) {
  double largest_sum = 0;
  for (int tree = stage.first_tree; tree < end_tree(stage); ++tree) {
    const auto [lowest, highest] = std::ranges::minmax(leaves_of_tree(tables, tree));
    largest_sum += std::max(-lowest, highest);
  }
  int exponent = 0;
  std::frexp(largest_sum, &exponent);
  return std::ldexp(1.0, exponent - kVoteBits);
}

// Leaves in fixed point. Each conversion keeps what it rounds away, for the next one.
class Leaves {
 public:
  explicit Leaves(const model::Tables& tables)
      : tables_(&tables), rest_(tables.leaves.begin(), tables.leaves.end()), whole_(rest_.size()) {}

  // Converts those of some trees. True if nothing is left of them.
  bool convert(int first_tree, int end_tree, VoteScale& scale) {
    bool is_exact = true;
    for (int i = first_leaf_of_tree(*tables_, first_tree); i < first_leaf_of_tree(*tables_, end_tree); ++i) {
      whole_[i] = static_cast<std::int32_t>(std::lrint(rest_[i] / scale.unit));
      rest_[i] -= whole_[i] * scale.unit;
      is_exact = is_exact && rest_[i] == 0;
    }
    for (int tree = first_tree; tree < end_tree; ++tree)
      scale.rightmost_leaves += rightmost(tables_->roots[tree]);
    return is_exact;
  }

  [[nodiscard]] std::int32_t vote_of(int node) const {
    return rightmost(tables_->nodes[node].left) - rightmost(node);
  }

 private:
  [[nodiscard]] std::int32_t rightmost(int child) const {
    while (child >= 0) child = tables_->nodes[child].right;
    return whole_[~child];
  }

  const model::Tables* tables_;
  std::vector<double> rest_;
  std::vector<std::int32_t> whole_;
};

// If every leaf `is_whole`, the f64 sum never rounds and equals the votes, so they leave no doubt. Otherwise
// each leaf is off by half a unit at most, and the roundings of the f64 sum stay under one unit in all.
VoteBounds vote_bounds(const model::Stage& stage, const VoteScale& scale, bool is_whole) {
  const auto to_bound = [&](double value) {
    constexpr double kBeyondAnySum = 2 << kVoteBits;
    return static_cast<std::int32_t>(std::clamp(std::ceil(value), -kBeyondAnySum, kBeyondAnySum)) -
           static_cast<std::int32_t>(scale.rightmost_leaves);
  };
  const double margin = is_whole ? 0 : 0.5 * stage.tree_count + 1;
  return {to_bound(stage.threshold / scale.unit - margin), to_bound(stage.threshold / scale.unit + margin)};
}

// Fine votes get the bits that their sum leaves in 32, but no more than f64 has beyond the other votes'. If
// those hold all that is left of each leaf, the f64 sum never rounds.
void add_fine_votes(const model::Tables& tables, Leaves& leaves, QuickCascade& quick) {
  const model::Stage& last = tables.stages.back();
  const int bits = std::min(std::numeric_limits<double>::digits - kVoteBits,
                            std::countl_zero(static_cast<std::uint32_t>(last.tree_count)));
  quick.scoring.fine.unit = std::ldexp(quick.scoring.coarse.unit, -bits);
  if (!leaves.convert(last.first_tree, end_tree(last), quick.scoring.fine)) {
    quick.scoring = {};
    return;
  }
  for (int node = tables.roots[last.first_tree]; node < std::ssize(tables.nodes); ++node)
    quick.fine_votes.push_back(leaves.vote_of(node));
}

}  // namespace

QuickCascade to_quick(const model::Tables& tables) {
  const auto stage_count = static_cast<int>(tables.stages.size());
  const auto own_trees = [&](int stage) {
    return std::views::iota(first_own_tree(tables, stage), end_tree(tables.stages[stage]));
  };
  int count = 0;
  while (count < stage_count &&
         std::ranges::all_of(own_trees(count), [&](int tree) { return is_quick(tables, tree); }))
    ++count;
  QuickCascade quick;
  if (count == 0) return quick;
  quick.nodes = quick_nodes(tables, end_node(tables, count - 1));

  Leaves leaves(tables);
  VoteScale scale;
  bool is_whole = true;
  for (int index = 0; index < count; ++index) {
    if (!continues(tables, index)) {
      int last = index;
      while (continues(tables, last + 1)) ++last;
      scale = {.unit = vote_unit(tables, tables.stages[last])};
      is_whole = true;
    }
    const model::Stage& stage = tables.stages[index];
    is_whole = leaves.convert(first_own_tree(tables, index), end_tree(stage), scale) && is_whole;
    const int end = end_node(tables, index);
    for (int node = stage.first_node; node < end; ++node) quick.nodes[node].vote = leaves.vote_of(node);
    quick.stages.push_back({stage.first_node, end - stage.first_node, vote_bounds(stage, scale, is_whole),
                            index + 1 == stage_count || continues(tables, index + 1)});
  }
  if (count < stage_count) return quick;
  quick.scoring.coarse = scale;
  if (!is_whole) add_fine_votes(tables, leaves, quick);
  return quick;
}

}  // namespace haar::kernels::cuda
