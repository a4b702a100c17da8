#pragma once

#include <cmath>
#include <haardetect/geometry.hpp>
#include <numbers>

namespace haar::apps {

/// A box turned clockwise about its centre, as a finding's outline is.
struct TurnedBox {
  struct Offset {
    double across;
    double down;
  };

  TurnedBox(const Box& box, double degrees)
      : half{box.width / 2.0, box.height / 2.0},
        centre{box.x + half.across, box.y + half.down},
        cosine(std::cos(degrees / 180 * std::numbers::pi)),
        sine(std::sin(degrees / 180 * std::numbers::pi)) {}

  /// From the centre to the middle of a pixel, along the box's own sides.
  [[nodiscard]] Offset to_pixel(int x, int y) const {
    const double dx = x + 0.5 - centre.across;
    const double dy = y + 0.5 - centre.down;
    return {dx * cosine + dy * sine, dy * cosine - dx * sine};
  }

  /// From the centre to the sides of the upright box around it.
  [[nodiscard]] Offset reach() const {
    return {half.across * std::abs(cosine) + half.down * std::abs(sine),
            half.down * std::abs(cosine) + half.across * std::abs(sine)};
  }

  Offset half;
  Offset centre;
  double cosine;
  double sine;
};

/// Larger by so many pixels on each side.
inline Box grown(const Box& box, int across, int down) {
  return {box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down};
}

}  // namespace haar::apps
