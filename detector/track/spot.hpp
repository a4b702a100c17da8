#pragma once

#include <algorithm>
#include <cmath>
#include <haardetect/geometry.hpp>

namespace haar::track {

// A box by its centre, in fractions of a pixel.
struct Spot {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] static Spot of(const Box& box) {
    return {box.x + box.width / 2.0, box.y + box.height / 2.0, 1.0 * box.width, 1.0 * box.height};
  }

  [[nodiscard]] Box box() const {
    const auto whole = [](double value) { return static_cast<int>(std::lround(value)); };
    return {whole(x - width / 2), whole(y - height / 2), whole(width), whole(height)};
  }

  // How far it moves and grows to become the other, in their own sizes.
  [[nodiscard]] double distance(const Spot& other) const {
    const double size = (width + height + other.width + other.height) / 4;
    return (std::hypot(other.x - x, other.y - y) + std::abs(other.width - width)) / size;
  }

  // Whether the centre of either lies in the other, so that they cannot be two faces.
  [[nodiscard]] bool overlaps(const Spot& other) const {
    return std::abs(other.x - x) < std::max(width, other.width) / 2 &&
           std::abs(other.y - y) < std::max(height, other.height) / 2;
  }
};

}  // namespace haar::track
