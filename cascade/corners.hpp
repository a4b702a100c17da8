// Where an integral image holds the sum of a rectangle.
#pragma once

#include <array>

#include "cascade/tables.hpp"

namespace haar::model {

struct Point {
  int x;
  int y;

  bool operator==(const Point&) const = default;
};

// A rectangle's sum is the integral at the first two corners, less that at the other two.
[[nodiscard]] constexpr std::array<Point, 4> corners_of(const Rect& rect, bool tilted) {
  const auto [x, y, a, b] = rect;
  if (tilted) return {{{x, y}, {x + a - b, y + a + b}, {x - b, y + b}, {x + a, y + a}}};
  return {{{x, y}, {x + a, y + b}, {x, y + b}, {x + a, y}}};
}

[[nodiscard]] constexpr int pixels_in(const Rect& rect, bool tilted) {
  return rect.width * rect.height * (tilted ? 2 : 1);
}

}  // namespace haar::model
