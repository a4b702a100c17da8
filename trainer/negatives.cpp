#include "trainer/negatives.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <tuple>

#include "trainer/geometry.hpp"

namespace haar::trainer {
namespace {

// A window that overlaps a label by less than this is background, so that parts of objects are.
constexpr double kLeastOverlap = 0.3;
constexpr int kLargestPieceSide = 232;
constexpr double kLeastMosaicPixels = 1 << 14;
constexpr double kMostMosaicPixels = 1 << 22;

bool is_labelled(const Background& photo, const kernels::View& view) {
  const auto [x, y, width, height] = region_of(view);
  const double scale = photo.reduction;
  const Region window{x * scale, y * scale, width * scale, height * scale};
  const auto overlaps = [&](const Region& label) {
    const Region shaped = shaped_like({view.width, view.height}, label);
    const double shared = std::max(shared_area(window, label), shared_area(window, shaped));
    return shared >= kLeastOverlap * (area_of(window) + area_of(label) - shared);
  };
  const auto hides = [&](const Region& label) {
    return overlaps(label) || shared_area(window, label) > area_of(window) / 2;
  };
  return std::ranges::any_of(photo.labels->objects, overlaps) ||
         std::ranges::any_of(photo.labels->ignored, hides);
}

// Looks at each hit with the chance `share`, and so estimates how many windows pass.
Mined collect(const Mosaic& mosaic, std::vector<kernels::Hit> hits, double share, const Photos& photos,
              Size window, Random random) {
  std::erase_if(hits, [&](const kernels::Hit& hit) {
    return !random.branch(static_cast<std::uint64_t>(hit.y) << 32 | hit.x).chance(share);
  });
  std::ranges::sort(hits, {}, [](const kernels::Hit& hit) { return std::tuple(hit.y, hit.x); });
  Mined mined{.samples = {}, .windows = mosaic.windows};
  for (const kernels::Hit& hit : hits) {
    const std::optional<std::size_t> index = mosaic.piece_at(hit.x, hit.y, window);
    if (!index) continue;
    const kernels::train::Piece& piece = mosaic.pieces[*index];
    const kernels::View view = part_of(piece.view, hit.x - piece.x, hit.y - piece.y, window);
    if (is_labelled(*mosaic.sources[*index], view)) continue;
    mined.samples.push_back({Picture(piece.photo(photos.pixels().data()), view), hit.score});
    mined.passed += 1 / share;
  }
  return mined;
}

}  // namespace

void Mined::add(Mined more, std::size_t most_samples) {
  std::ranges::move(more.samples, std::back_inserter(samples));
  samples.resize(std::min(samples.size(), most_samples));
  windows += more.windows;
  passed += more.passed;
}

Mined mine_negatives(const Photos& photos, Workbench& workbench, const Quota& quota, const Recipe& recipe,
                     const Crew& crew, Random random) {
  const Size window = recipe.window();
  // Neighbouring windows are nearly alike. While many pass, pieces are small and only some of their hits are
  // kept.
  const double kept_of_piece = std::clamp(quota.samples / 1000.0, 1.0, 8.0);
  const double side =
      std::clamp<double>(std::sqrt(4 * kept_of_piece / quota.expected_pass_rate), 4, kLargestPieceSide);
  const double share = std::min(1.0, kept_of_piece / (quota.expected_pass_rate * side * side));
  const MosaicPlanner planner(photos.backgrounds(), recipe, static_cast<int>(side));

  Mined all;
  double pixels = 0;
  double samples_per_pixel =
      share * quota.expected_pass_rate * side * side / (side + window.width) / (side + window.height);
  while (std::ssize(all.samples) < quota.samples && pixels < quota.most_pixels &&
         all.windows < quota.most_windows) {
    const double missing = quota.samples - static_cast<double>(all.samples.size());
    const double pixels_left = std::min(1.05 * missing / samples_per_pixel, quota.most_pixels - pixels);
    const double mosaic_pixels =
        std::clamp(pixels_left / kMosaicsAtOnce, kLeastMosaicPixels, kMostMosaicPixels);
    const Random round = random.split();
    std::array<Mined, kMosaicsAtOnce> parts;
    crew.for_each(kMosaicsAtOnce, [&](int slot) {
      Random own = round.branch(slot);
      const Mosaic mosaic = planner.plan(mosaic_pixels, own.split());
      parts.at(slot) = collect(mosaic, workbench.scan(mosaic, slot), share, photos, window, own);
    });
    for (Mined& part : parts) all.add(std::move(part), quota.samples);
    pixels += mosaic_pixels * kMosaicsAtOnce;
    samples_per_pixel = static_cast<double>(all.samples.size() + 1) / pixels;
  }
  return all;
}

}  // namespace haar::trainer
