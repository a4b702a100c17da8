#include "apps/haarscore/sheet.hpp"

#include <algorithm>
#include <cmath>
#include <vips/vips8>

#include "apps/common/console.hpp"
#include "apps/common/drawing.hpp"
#include "apps/images/save.hpp"
#include "apps/labels/pixels.hpp"

namespace haar::apps {
namespace {

constexpr int kTileSide = 160;
constexpr int kBoxSide = 104;  // The rest of a tile shows the surroundings.
constexpr int kGap = 4;
constexpr std::size_t kColumns = 8;
constexpr std::size_t kMostOfEachKind = 3 * kColumns;
constexpr Rgb kMissColour = {255, 200, 60};
constexpr Rgb kFalseColour = {255, 120, 170};

int rounded(double value) { return static_cast<int>(std::lround(value)); }

Photo tile_of(const Photo& photo, const Region& region, Rgb colour) {
  const double zoom = kBoxSide / std::max(region.width, region.height);
  const int side = std::max(1, rounded(kTileSide / zoom));
  const int left = rounded(region.x + (region.width - side) / 2);
  const int top = rounded(region.y + (region.height - side) / 2);
  Photo tile = in_colour(
      render([&] { return image_of(photo).embed(-left, -top, side, side).resize(1.0 * kTileSide / side); }));
  const int width = rounded(region.width * zoom);
  const int height = rounded(region.height * zoom);
  draw_detection(tile.picture, {{{(kTileSide - width) / 2, (kTileSide - height) / 2, width, height}}},
                 colour);
  return tile;
}

}  // namespace

void check_sheet(const std::string& path, bool force) {
  if (path.empty()) return;
  if (!can_save_as(path)) throw Failure("--sheet: the name must end with .jpg, .png, .webp or .tif");
  check_picture_replaceable(path, force);
}

void save_sheet(const Score& score, std::span<const Entry> entries, const std::string& path, bool force) {
  const Photo blank = blank_photo(kTileSide, kTileSide, Channels::rgb);
  std::vector<Photo> tiles;
  const auto add_rows = [&](std::span<const Mistake> mistakes, Rgb colour) {
    for (const Mistake& mistake : mistakes.first(std::min(mistakes.size(), kMostOfEachKind))) {
      tiles.push_back(tile_of(open_photo(entries[mistake.entry]), mistake.region, colour));
    }
    while (tiles.size() % kColumns != 0) tiles.push_back(blank);
  };
  add_rows(score.misses, kMissColour);
  add_rows(score.false_boxes, kFalseColour);
  if (tiles.empty()) tiles.assign(kColumns, blank);
  const Photo sheet = render([&] {
    std::vector<vips::VImage> images(tiles.size());
    std::ranges::transform(tiles, images.begin(), image_of);
    return vips::VImage::arrayjoin(
        images, vips::VImage::option()->set("across", static_cast<int>(kColumns))->set("shim", kGap));
  });
  save(sheet, path, force);
}

}  // namespace haar::apps
