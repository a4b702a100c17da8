#include "apps/common/drawing.hpp"

#include <algorithm>
#include <cmath>

#include "apps/common/turned_box.hpp"

namespace haar::apps {
namespace {

// From the middle of a pixel to the nearest point of a box's outline, whose corners are rounded.
double distance_to(const TurnedBox& box, double radius, int x, int y) {
  radius = std::min({radius, box.half.across, box.half.down});
  const TurnedBox::Offset pixel = box.to_pixel(x, y);
  const double across = std::abs(pixel.across) - box.half.across + radius;
  const double down = std::abs(pixel.down) - box.half.down + radius;
  return std::abs((across > 0 && down > 0 ? std::hypot(across, down) : std::max(across, down)) - radius);
}

void blend(std::uint8_t* pixel, Rgb colour, double share) {
  share = std::clamp(share, 0.0, 1.0);
  for (int band = 0; band < 3; ++band) pixel[band] += std::lround((colour[band] - pixel[band]) * share);
}

}  // namespace

Rgb palette_colour(int index) {
  constexpr std::array<Rgb, 6> kPalette = {
      {{64, 230, 130}, {255, 200, 60}, {80, 190, 255}, {255, 120, 170}, {190, 150, 255}, {255, 145, 80}}};
  return kPalette[index % kPalette.size()];
}

int line_width(const Picture& picture) { return std::max(2, (picture.width + picture.height) / 800); }

Box bounds_of(const Finding& detection) {
  const TurnedBox box(detection.box, detection.angle);
  const TurnedBox::Offset reach = box.reach();
  return grown(detection.box, static_cast<int>(std::ceil(reach.across - box.half.across)),
               static_cast<int>(std::ceil(reach.down - box.half.down)));
}

void draw_detection(const Picture& picture, const Finding& detection, Rgb colour) {
  for (const Finding& part : detection.parts) draw_detection(picture, part, colour);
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
      const double distance = distance_to(outline, 3.0 * width, x, y);
      if (distance >= reach) {
        x += static_cast<int>(distance - reach);  // Nothing nearer than that needs paint.
        continue;
      }
      blend(picture.at(x, y), {0, 0, 0}, 0.6 * (reach - distance) / reach);
      blend(picture.at(x, y), colour, width / 2.0 + 0.5 - distance);
    }
  }
}

}  // namespace haar::apps
