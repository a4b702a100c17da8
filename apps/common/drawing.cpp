#include "apps/common/drawing.hpp"

#include <algorithm>
#include <cmath>

namespace haar::apps {
namespace {

void blend(std::uint8_t* pixel, Rgb colour, double share) {
  share = std::clamp(share, 0.0, 1.0);
  for (int i = 0; i < 3; ++i) pixel[i] += std::lround((colour[i] - pixel[i]) * share);
}

}  // namespace

Rgb palette_colour(int index) {
  constexpr std::array<Rgb, 6> kPalette = {
      {{64, 230, 130}, {255, 200, 60}, {80, 190, 255}, {255, 120, 170}, {190, 150, 255}, {255, 145, 80}}};
  return kPalette[index % kPalette.size()];
}

int line_width(const Picture& picture) { return std::max(2, (picture.width + picture.height) / 800); }

void draw_outline(const Picture& picture, const Finding& detection, Rgb colour) {
  if (picture.channels == Channels::bgr) std::ranges::reverse(colour);
  const Box box = bounds_of(detection);
  // A thick line would hide a small face in a large photo.
  const int width = std::min(line_width(picture), std::max(2, box.width / 16));
  const TurnedBox outline(detection.box, detection.angle);
  const int reach = width + 1;
  const int right = std::min(picture.width, box.x + box.width + reach);
  const int bottom = std::min(picture.height, box.y + box.height + reach);
  for (int y = std::max(0, box.y - reach); y < bottom; ++y) {
    for (int x = std::max(0, box.x - reach); x < right; ++x) {
      const double distance = outline.distance_to(x, y, 3.0 * width);
      if (distance >= reach) {
        x += static_cast<int>(distance - reach);  // Nothing nearer than that needs paint.
        continue;
      }
      blend(picture.at(x, y), {0, 0, 0}, 0.6 * (reach - distance) / reach);
      blend(picture.at(x, y), colour, width / 2.0 + 0.5 - distance);
    }
  }
}

void draw_detection(const Picture& picture, const Finding& detection, Rgb colour) {
  for (const Finding& part : detection.parts) draw_outline(picture, part, colour);
  draw_outline(picture, detection, colour);
}

void draw_tag(const Picture& picture, const Finding& detection, const Picture& letters, Rgb colour) {
  const int rim = line_width(picture);
  const Box box = bounds_of(detection);
  Box tag = grown({0, 0, letters.width, letters.height}, rim, rim);
  tag.x = std::max(0, std::min(box.x, picture.width - tag.width));
  tag.y = std::max(0, box.y - rim - tag.height);
  const Box shown = clipped(tag, {picture.width, picture.height});
  for (int y = 0; y < shown.height; ++y) {
    for (int x = 0; x < shown.width; ++x) {
      std::uint8_t* pixel = picture.at(tag.x + x, tag.y + y);
      std::ranges::copy(colour, pixel);
      const bool is_rim = std::min(x, y) < rim || x >= rim + letters.width || y >= rim + letters.height;
      if (!is_rim) blend(pixel, {0, 0, 0}, *letters.at(x - rim, y - rim) / 255.0);
    }
  }
}

}  // namespace haar::apps
