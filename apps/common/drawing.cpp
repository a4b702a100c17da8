#include "apps/common/drawing.hpp"

#include <algorithm>
#include <cmath>

namespace haar::apps {
namespace {

// A box with rounded corners.
class Outline {
 public:
  Outline(const Box& box, double radius)
      : half_width_(box.width / 2.0),
        half_height_(box.height / 2.0),
        centre_x_(box.x + half_width_),
        centre_y_(box.y + half_height_),
        radius_(std::min({radius, half_width_, half_height_})) {}

  // From the middle of a pixel to the nearest point of the line.
  [[nodiscard]] double distance(int x, int y) const {
    const double across = std::abs(x + 0.5 - centre_x_) - half_width_ + radius_;
    const double down = std::abs(y + 0.5 - centre_y_) - half_height_ + radius_;
    return std::abs((across > 0 && down > 0 ? std::hypot(across, down) : std::max(across, down)) - radius_);
  }

 private:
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

void draw_detection(const Picture& picture, const Detection& detection, Rgb colour) {
  if (picture.channels == Channels::bgr) std::ranges::reverse(colour);
  const Box& box = detection.box;
  // A thick line would hide a small face in a large photo.
  const int width = std::min(line_width(picture), std::max(2, box.width / 16));
  const Outline outline(box, 3.0 * width);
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
