#include "trainer/mosaic.hpp"

#include <algorithm>
#include <functional>
#include <numbers>

#include "trainer/geometry.hpp"

namespace haar::trainer {
namespace {

constexpr double kLevelRatio = std::numbers::sqrt2;
constexpr double kLargestScale = 64;

// Turning, stretching and mirroring make new windows from few photos. Most views stay nearly upright, since
// the first stages should be quick on photos as they are taken.
constexpr double kTurn = 8;
constexpr double kAnyTurnChance = 0.25;
constexpr double kStretch = 0.25;

// A scan looks at every fourth window of the levels below 2, and enlarges nothing; blurred photos look
// enlarged.
double density_at(double scale) { return scale < 0.99 ? scale * scale * scale / 6 : scale < 1.99 ? 0.25 : 1; }

}  // namespace

std::optional<std::size_t> Mosaic::piece_at(int x, int y, Size window) const {
  using kernels::train::Piece;
  const auto shelf_end = std::ranges::upper_bound(pieces, y, {}, &Piece::y);
  const auto shelf =
      std::ranges::lower_bound(pieces.begin(), shelf_end, std::prev(shelf_end)->y, {}, &Piece::y);
  const auto piece = std::prev(std::ranges::upper_bound(shelf, shelf_end, x, {}, &Piece::x));
  if (x + window.width > piece->x + piece->view.width || y + window.height > piece->y + piece->view.height) {
    return std::nullopt;
  }
  return piece - pieces.begin();
}

MosaicPlanner::MosaicPlanner(std::span<const Background> backgrounds, const Recipe& recipe, int side)
    : window_(recipe.window()), side_(side), varies_(!recipe.options.classic) {
  double weight = 0;
  for (const Background& photo : backgrounds) {
    double scale = varies_ ? 1 / kLevelRatio : 1;
    while (scale < kLargestScale) {
      const double columns = photo.size.width / scale - window_.width + 1;
      const double rows = photo.size.height / scale - window_.height + 1;
      if (std::min(columns, rows) < 0.99) break;
      weight += (varies_ ? density_at(scale) : 1 / scale) * std::max(columns / side, 1.0) *
                std::max(rows / side, 1.0);
      levels_.push_back({&photo, scale, weight});
      scale *= kLevelRatio;
    }
  }
}

kernels::View MosaicPlanner::random_view(const Level& level, Random& random) const {
  const auto [width, height] = level.photo->size;
  const double scale = level.scale * (1 + (kLevelRatio - 1) * random.share());
  const double stretch = varies_ ? 1 + random.within(kStretch) : 1;
  struct Axis {
    int pixels;
    double start;
    double length;
  };
  const auto choose = [&](int photo_length, int window_length, double step) {
    const int pixels =
        std::clamp(static_cast<int>(photo_length / step), window_length, window_length + side_ - 1);
    const double length = std::min<double>(pixels * step, photo_length);
    // Views that would leave the photo are moved back in, or its edges would seldom be seen.
    const double slack = photo_length - length;
    return Axis{pixels, std::clamp(random.share() * (slack + length / 2) - length / 4, 0.0, slack), length};
  };
  const Axis x = choose(width, window_.width, scale * stretch);
  const Axis y = choose(height, window_.height, scale / stretch);
  const double degrees = !varies_                        ? 0
                         : random.chance(kAnyTurnChance) ? random.within(180)
                                                         : random.bell(kTurn);
  return view_of({x.start, y.start, x.length, y.length}, {x.pixels, y.pixels}, degrees, random.chance(0.5));
}

Mosaic MosaicPlanner::plan(double pixels, Random random) const {
  std::vector<std::pair<kernels::View, const Background*>> views;
  for (double planned = 0; planned < pixels;) {
    const Level& level = *std::ranges::lower_bound(levels_, random.share() * levels_.back().weight_so_far, {},
                                                   &Level::weight_so_far);
    const kernels::View& view = views.emplace_back(random_view(level, random), level.photo).first;
    planned += view.width * view.height;
  }
  std::ranges::stable_sort(views, std::greater(), [](const auto& view) { return view.first.height; });

  Mosaic mosaic;
  mosaic.size.width = std::max(static_cast<int>(std::sqrt(pixels)), window_.width + side_);
  int x = mosaic.size.width;
  int y = 0;
  for (const auto& [view, photo] : views) {
    if (x + view.width > mosaic.size.width) {
      x = 0;
      y = std::exchange(mosaic.size.height, mosaic.size.height + view.height);
    }
    mosaic.pieces.push_back({photo->offset, photo->size.width, photo->size.height, view, x, y});
    mosaic.sources.push_back(photo);
    mosaic.windows += (view.width - window_.width + 1) * (view.height - window_.height + 1);
    x += view.width;
  }
  return mosaic;
}

}  // namespace haar::trainer
