#include "kernels/simd/plan/plan.hpp"

#include <algorithm>
#include <utility>

#include "kernels/simd/plan/features.hpp"
#include "kernels/simd/plan/forks.hpp"
#include "kernels/simd/plan/losses.hpp"

namespace haar::kernels::simd {
namespace {

// Few windows but hits get further, so a longer filter would only take longer to prepare. In a chain, though,
// the exact check sums every tree, so it is worth sparing it even a few windows. And a few deep trees, which
// reject little, already hold thousands of nodes.
constexpr int kMaxFilterNodes = 3000;
constexpr int kMaxCostlyFilterNodes = 50'000;
// A feature of a large window can have thousands of corners. Past this many in all, nodes stay blank.
constexpr std::size_t kMaxFilterCorners = 1'000'000;

// Few windows get past this many nodes, and many of those run to the end.
constexpr int kEarlyNodes = 300;

// Rough costs for a vector of windows, relative to loading one corner of neighbours. They never change a
// result.
constexpr double kPackedLoadCost = 0.8;
constexpr double kValueCost = 3.5;  // Of a packed integral.
constexpr double kQueueCost = 150;
constexpr double kRejectedShare = 0.5;
// In a deep tree, neighbours tend to take one path, and packed windows each their own.
constexpr int kFewestDeepNeighbours = 2;
constexpr int kFewestDeepPacked = 4;

Layout make_layout(const model::Tables& cascade, Layout::Kind kind, int lanes) {
  const bool is_packed = kind == Layout::packed;
  const int length =
      is_packed ? (round_up(cascade.window_width, 2) + 1) * lanes : row_length(cascade.window_width);
  // An odd number of cache lines spreads the rows over the cache's sets.
  Layout layout{.pitch = round_up(length * (cascade.has_tilted ? 2 : 1), 32) | 32,
                .tilted_offset = length,
                .columns = {}};
  for (int x = 0; x <= cascade.window_width; ++x) {
    layout.columns.push_back(kind == Layout::split ? x / 2 + x % 2 * length / 2
                                                   : x * (is_packed ? lanes : 1));
  }
  return layout;
}

class Planner {
 public:
  Planner(const model::Tables& cascade, int lanes) : cascade_(&cascade), lanes_(lanes) {
    plan_.cascade = &cascade;
    for (const Layout::Kind kind : {Layout::plain, Layout::split, Layout::packed}) {
      plan_.layouts.at(kind) = make_layout(cascade, kind, lanes);
    }

    const int most_nodes =
        has_deep_trees(cascade) || has_chains(cascade) ? kMaxCostlyFilterNodes : kMaxFilterNodes;
    int stages = 1;
    while (stages < std::ssize(cascade.stages) && end_node(cascade, stages) <= most_nodes) ++stages;
    const std::size_t nodes = end_node(cascade, stages - 1);
    plan_.nodes.reserve(nodes);
    for (std::vector<int>& corners : plan_.corners) corners.reserve(nodes * 9);
    for (int stage = 0; stage < stages; ++stage) add_stage(stage);
    int late = 1;
    while (late <= stages && end_node(cascade, late - 1) < kEarlyNodes) ++late;
    plan_.first_late_stage = late;
  }

  Plan take() && { return std::move(plan_); }

 private:
  void add_stage(int index) {
    const model::Stage& source = cascade_->stages[index];
    const Losses losses = to_losses(*cascade_, index);
    loads_ = 0;
    plan_.nodes.resize(end_node(*cascade_, index));
    plan_forks(*cascade_, index, losses, std::span(plan_.nodes).subspan(source.first_node));
    for (int node = source.first_node; node < std::ssize(plan_.nodes); ++node)
      add_feature(node, plan_.nodes[node]);

    FilterStage stage{
        .first_node = source.first_node,
        .end_node = end_node(*cascade_, index),
        .roots = cascade_->roots.first(end_tree(source)).subspan(first_own_tree(*cascade_, index)),
        .is_stumps = adds_only_stumps(*cascade_, index),
        .continues = continues(*cascade_, index),
        .is_continued = continues(*cascade_, index + 1),
        .carried_share = Constant(losses.carried_share),
        .own_share = Constant(losses.own_share),
        .reject_above = Constant(losses.reject_above),
        .accept_above = Constant(losses.accept_above)};
    if (stage.is_stumps) {
      // Long stretches of one shape are easier for the processor to predict.
      std::ranges::stable_sort(plan_.nodes.begin() + stage.first_node, plan_.nodes.end(), {},
                               &FilterNode::shape);
    }
    choose_when_to_pack(stage);
    plan_.stages.push_back(stage);
  }

  // Packing is only put off for the windows that pass the stage: it is saved for those that fail.
  void choose_when_to_pack(FilterStage& stage) const {
    if (has_deep_trees(*cascade_)) {
      stage.fewest_neighbours = kFewestDeepNeighbours;
      stage.fewest_packed = kFewestDeepPacked;
      return;
    }
    const int values = cascade_->window_width * cascade_->window_height * (cascade_->has_tilted ? 2 : 1);
    const double packed_cost = loads_ * kPackedLoadCost;
    const double packing_cost = kQueueCost + values * kValueCost;
    const double cost_of_one = (packed_cost + packing_cost * kRejectedShare) / lanes_;
    stage.fewest_neighbours = 1 + static_cast<int>(loads_ / cost_of_one);
    stage.fewest_packed = 1 + static_cast<int>(packed_cost / cost_of_one);
  }

  void add_feature(int index, FilterNode& node) {
    corners_.clear();
    if (cascade_->kind == model::FeatureKind::haar) {
      add_haar_feature(index, node);
    } else {
      add_lbp_feature(index, node);
    }
    loads_ += static_cast<int>(corners_.size());
  }

  void add_haar_feature(int index, FilterNode& node) {
    if (plan_.corners[0].size() > kMaxFilterCorners) return;
    node.index = static_cast<int>(plan_.corners[0].size());
    const int gain = plan_feature(*cascade_, index, index >= kEarlyNodes, node, corners_, plan_.strip_scales);
    const bool tilted = cascade_->nodes[index].tilted != 0;
    for (int kind = 0; kind < Layout::kKinds; ++kind) {
      const Layout& layout = plan_.layouts.at(kind);
      for (const Point corner : corners_) plan_.corners.at(kind).push_back(layout.offset(corner, tilted));
    }
    if (lanes_ != kEdgeLanes || gain == 0 || tilted || index >= kEarlyNodes) return;
    for (const Layout::Kind kind : {Layout::plain, Layout::split}) {
      if (const std::optional<Edges> edges = find_edges(*cascade_, index, gain, plan_.layouts.at(kind))) {
        node.edges.at(kind) = static_cast<std::int16_t>(plan_.edges.size());
        plan_.edges.push_back(*edges);
      }
    }
  }

  void add_lbp_feature(int index, FilterNode& node) {
    node.index = index;
    for (int i = 0; i < model::kSubsetWordsPerNode; ++i) {
      const std::uint32_t word = cascade_->subsets[index * model::kSubsetWordsPerNode + i];
      plan_.subsets.push_back(node.is_reversed ? word : ~word);
    }
    const model::Rect& cell = cascade_->rects[index];
    const auto add_row = [&](int y) {
      for (int x = 0; x <= 3; ++x) corners_.push_back({cell.x + x * cell.width, cell.y + y});
    };
    for (int top = 0; top < 3 * cell.height; top += cell.height) {
      for (int y = 0; y < cell.height; y += lbp_strip_height(cell)) add_row(top + y);
    }
    add_row(3 * cell.height);
  }

  const model::Tables* cascade_;
  int lanes_;
  Plan plan_;
  std::vector<Point> corners_;  // Of the latest node.
  int loads_ = 0;               // Of the latest stage.
};

}  // namespace

Plan make_plan(const model::Tables& cascade, int lanes) { return Planner(cascade, lanes).take(); }

}  // namespace haar::kernels::simd
