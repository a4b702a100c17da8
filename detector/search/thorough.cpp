#include "detector/search/thorough.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "cascade/builtin.hpp"
#include "kernels/view_arithmetic.hpp"

namespace haar::search {
namespace {

// `face` was trained on tilted faces, so a few views are enough, and it gains more from seeing small faces
// larger.
constexpr std::array<NearbyView, 4> kFaceViews{{{0}, {-10, true}, {10, true}, {0, true, true}}};
constexpr Thorough kForFace{kFaceViews, nullptr, 0.125, 12};

constexpr std::array<NearbyView, 5> kTilts{{{0}, {-8}, {8}, {-15}, {15}}};
constexpr Thorough kForAny{kTilts, nullptr, 0, 6};

constexpr auto kTiltsTwice = [] {
  std::array<NearbyView, 2 * kTilts.size()> views{};
  for (std::size_t i = 0; i < views.size(); ++i)
    views.at(i) = {kTilts.at(i / 2).tilt, i % 2 == 1, false, i % 2 == 1};
  return views;
}();
constexpr Thorough kForAlt2{kTiltsTwice, "frontalface_alt", 0, 6};

// A hit's merit is its lead over the threshold, as a share of the last stage's range, plus this.
constexpr double kBareMerit = 0.1;
// Real cascades lead by less. It is for a last stage that rejects nothing.
constexpr double kMostLead = 4;
// From twice the window's size on, windows lie closer together, and so do false hits.
constexpr double kDenseHitShare = 0.5;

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

const Thorough& thorough_for(const Cascade& cascade) {
  // By content, as it may come from its file.
  const auto is = [&](std::string_view name) {
    return std::ranges::equal(tables_of(cascade).leaves, model::find_builtin(name)->leaves);
  };
  return is("face") ? kForFace : is("frontalface_alt2") ? kForAlt2 : kForAny;
}

int Thorough::border(const Pose& pose, Size image) const {
  if (pose.enlarged) return kernels::kViewFringe;  // It is for small objects.
  return std::max(kernels::kViewFringe, static_cast<int>(border_share * std::min(image.width, image.height)));
}

void Thorough::weigh(std::span<Claim> hits, const Cascade& cascade, double zoom) const {
  const model::Tables& tables = tables_of(cascade);
  const double range = range_of_last_stage(tables);
  for (Claim& hit : hits) {
    const double lead = hit.score - tables.stages.back().threshold;
    const double merit = kBareMerit + (range > 0 ? std::min(lead / range, kMostLead) : 0);
    const double share = hit.box.width * zoom >= 2 * tables.window_width ? kDenseHitShare : 1;
    hit.strength = merit * share * (1 / static_cast<double>(views.size())) * neighbors_per_merit;
  }
}

}  // namespace haar::search
