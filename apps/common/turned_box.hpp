// The geometry of findings' outlines.
#pragma once

#include <algorithm>
#include <cmath>
#include <haardetect/search.hpp>
#include <numbers>

namespace haar::apps {

/// Larger by so many pixels on each side.
inline Box grown(const Box& box, int across, int down) {
  return {box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down};
}

/// The part of a box that lies in an image.
inline Box clipped(const Box& box, Size image) {
  const int left = std::max(0, box.x);
  const int top = std::max(0, box.y);
  return {left, top, std::min(image.width, box.x + box.width) - left,
          std::min(image.height, box.y + box.height) - top};
}

/// A box turned clockwise about its centre, as a finding's outline is.
struct TurnedBox {
  TurnedBox(const Box& upright, double degrees)
      : box(upright),
        cosine(std::cos(degrees / 180 * std::numbers::pi)),
        sine(std::sin(degrees / 180 * std::numbers::pi)) {}

  /// The upright box around it.
  [[nodiscard]] Box bounds() const {
    const auto growth = [&](int side, int other) {
      // A quarter turn's cosine is not quite 0.
      constexpr double kRoundingError = 1e-6;
      const double reach = side * std::abs(cosine) + other * std::abs(sine);
      return static_cast<int>(std::ceil((reach - side) / 2 - kRoundingError));
    };
    return grown(box, growth(box.width, box.height), growth(box.height, box.width));
  }

  /// From the middle of a pixel to the nearest point of its outline, with the corners rounded by `radius`.
  [[nodiscard]] double distance_to(int x, int y, double radius) const {
    const double half_width = box.width / 2.0;
    const double half_height = box.height / 2.0;
    radius = std::min({radius, half_width, half_height});
    const double dx = x + 0.5 - (box.x + half_width);
    const double dy = y + 0.5 - (box.y + half_height);
    const double across = std::abs(dx * cosine + dy * sine) - half_width + radius;
    const double down = std::abs(dy * cosine - dx * sine) - half_height + radius;
    return std::abs((across > 0 && down > 0 ? std::hypot(across, down) : std::max(across, down)) - radius);
  }

  Box box;
  double cosine;
  double sine;
};

/// The upright box around a finding's outline.
inline Box bounds_of(const Finding& finding) { return TurnedBox(finding.box, finding.angle).bounds(); }

}  // namespace haar::apps
