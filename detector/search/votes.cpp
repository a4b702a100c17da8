#include "detector/search/votes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "detector/group/components.hpp"
#include "detector/group/group.hpp"

namespace haar::search {
namespace {

// A hit's merit is its lead over the threshold, in spreads, plus this.
constexpr double kBareMerit = 0.1;
// Real cascades stay below this. It is for a last stage that rejects nothing.
constexpr double kMostSpreads = 4;
// From twice the window's size on, windows lie closer together, and so do false hits.
constexpr double kDenseHitShare = 0.5;
// Turns a view's merit into neighbours, so that the default of 3 is the best threshold here too.
constexpr double kNeighborsPerMerit = 6;

// The root of the summed squares of each tree's range of leaves.
double spread_of_last_stage(const model::Tables& cascade) {
  const model::Stage& stage = cascade.stages.back();
  double squares = 0;
  for (int tree = stage.first_tree; tree < stage.first_tree + stage.tree_count; ++tree) {
    double lowest = std::numeric_limits<double>::max();
    double highest = -lowest;
    for (int node = cascade.roots[tree]; node < first_node_of_tree(cascade, tree + 1); ++node) {
      for (const int child : {cascade.nodes[node].left, cascade.nodes[node].right}) {
        if (child >= 0) continue;
        lowest = std::min<double>(lowest, cascade.leaves[~child]);
        highest = std::max<double>(highest, cascade.leaves[~child]);
      }
    }
    squares += (highest - lowest) * (highest - lowest);
  }
  return std::sqrt(squares);
}

}  // namespace

Ballot::Ballot(const model::Tables& cascade, int views)
    : view_share_(1.0 / views),
      window_width_(cascade.window_width),
      threshold_(cascade.stages.back().threshold),
      spread_(spread_of_last_stage(cascade)) {}

Voted Ballot::cast(const Detection& hit) const {
  const double spreads = spread_ > 0 ? std::min((hit.score - threshold_) / spread_, kMostSpreads) : 0;
  const double share = hit.box.width >= 2 * window_width_ ? kDenseHitShare : 1;
  return {hit, (kBareMerit + spreads) * share * view_share_ * kNeighborsPerMerit};
}

std::vector<Voted> count_votes(std::vector<Voted> hits, int min_neighbors) {
  std::ranges::stable_sort(hits, {}, [](const Voted& hit) {
    const Box& box = hit.detection.box;
    return std::tuple(box.width, box.height, box.y);
  });
  std::vector<Detection> plain(hits.size());
  std::ranges::transform(hits, plain.begin(), &Voted::detection);
  const std::vector<int> labels = label_components(plain);

  std::vector<Voted> groups;
  for (const Detection& mean : mean_of_each_label(plain, labels)) groups.push_back({mean, 0});
  for (std::size_t i = 0; i < hits.size(); ++i) groups[labels[i]].votes += hits[i].votes;
  for (Voted& group : groups) group.detection.neighbors = static_cast<int>(std::ceil(group.votes));
  std::erase_if(groups, [&](const Voted& group) { return group.detection.neighbors <= min_neighbors; });
  return groups;
}

}  // namespace haar::search
