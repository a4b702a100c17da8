#include "detector/search/thorough.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cascade/builtin.hpp"

namespace haar::search {
namespace {

constexpr std::array kSecondOpinions{std::pair("frontalface_alt2", "frontalface_alt")};

// A hit's merit is its lead over the threshold, as a share of the last stage's range, plus this.
constexpr double kBareMerit = 0.1;
// Real cascades lead by less. It is for a last stage that rejects nothing.
constexpr double kMostLead = 4;
// From twice the window's size on, windows lie closer together, and so do false hits.
constexpr double kDenseHitShare = 0.5;
// Turns a view's merit into neighbours, so that the default of 3 is the best threshold here too.
constexpr double kNeighborsPerMerit = 6;

// How far the stage's sum varies, which makes cascades comparable: the root of the summed squares of each
// tree's range of leaves.
double range_of_last_stage(const model::Tables& cascade) {
  const model::Stage& stage = cascade.stages.back();
  double squares = 0;
  for (int tree = stage.first_tree; tree < end_tree(stage); ++tree) {
    const auto [lowest, highest] = std::ranges::minmax(leaves_of_tree(cascade, tree));
    const double range = static_cast<double>(highest) - lowest;
    squares += range * range;
  }
  return std::sqrt(squares);
}

}  // namespace

std::optional<Cascade> second_opinion_on(const Cascade& cascade) {
  for (const auto& [first, second] : kSecondOpinions) {
    // By content, as it may come from its file.
    if (std::ranges::equal(tables_of(cascade).leaves, model::find_builtin(first)->leaves))
      return Cascade::builtin(second);
  }
  return std::nullopt;
}

void weigh_hits(std::span<Claim> hits, const Cascade& cascade, int views) {
  const model::Tables& tables = tables_of(cascade);
  const double range = range_of_last_stage(tables);
  for (Claim& hit : hits) {
    const double lead = hit.score - tables.stages.back().threshold;
    const double merit = kBareMerit + (range > 0 ? std::min(lead / range, kMostLead) : 0);
    const double share = hit.box.width >= 2 * tables.window_width ? kDenseHitShare : 1;
    hit.strength = merit * share * (1.0 / views) * kNeighborsPerMerit;
  }
}

}  // namespace haar::search
