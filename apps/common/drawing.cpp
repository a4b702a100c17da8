#include "apps/common/drawing.hpp"

#include <algorithm>
#include <cmath>

#include "apps/common/turn.hpp"

namespace haar::apps {
namespace {

// A turned box with rounded corners.
class Outline {
 public:
  Outline(const Box& box, double angle, double radius)
      : turn_(angle),
        half_width_(box.width / 2.0),
        half_height_(box.height / 2.0),
        centre_x_(box.x + half_width_),
        centre_y_(box.y + half_height_),
        radius_(std::min({radius, half_width_, half_height_})) {}

  // From the middle of a pixel to the nearest point of the line.
  [[nodiscard]] double distance(int x, int y) const {
    const double dx = x + 0.5 - centre_x_;
    const double dy = y + 0.5 - centre_y_;
    const double across = std::abs(dx * turn_.cosine + dy * turn_.sine) - half_width_ + radius_;
    const double down = std::abs(dy * turn_.cosine - dx * turn_.sine) - half_height_ + radius_;
    return std::abs((across > 0 && down > 0 ? std::hypot(across, down) : std::max(across, down)) - radius_);
  }

 private:
  Turn turn_;
  double half_width_;
  double half_height_;
  double centre_x_;
  double centre_y_;
  double radius_;
};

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
  const Box& box = detection.box;
  const Turn turn(detection.angle);
  const auto growth = [&](int side, int other_side) {
    return static_cast<int>(
        std::ceil((side * std::abs(turn.cosine) + other_side * std::abs(turn.sine) - side) / 2));
  };
  const int across = growth(box.width, box.height);
  const int down = growth(box.height, box.width);
  return {box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down};
}

void draw_detection(const Picture& picture, const Finding& detection, Rgb colour) {
  for (const Finding& part : detection.parts) draw_detection(picture, part, colour);
  if (picture.channels == Channels::bgr) std::ranges::reverse(colour);
  const Box box = bounds_of(detection);
  // A thick line would hide a small face in a large photo.
  const int width = std::min(line_width(picture), std::max(2, box.width / 16));
  const Outline outline(detection.box, detection.angle, 3.0 * width);
  const int reach = width + 1;
  const int right = std::min(picture.width, box.x + box.width + reach);
  const int bottom = std::min(picture.height, box.y + box.height + reach);
  for (int y = std::max(0, box.y - reach); y < bottom; ++y) {
    for (int x = std::max(0, box.x - reach); x < right; ++x) {
      const double distance = outline.distance(x, y);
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
