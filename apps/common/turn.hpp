#pragma once

#include <cmath>
#include <numbers>

namespace haar::apps {

/// A clockwise angle.
struct Turn {
  explicit Turn(double degrees)
      : cosine(std::cos(degrees / 180 * std::numbers::pi)),
        sine(std::sin(degrees / 180 * std::numbers::pi)) {}

  double cosine;
  double sine;
};

}  // namespace haar::apps
