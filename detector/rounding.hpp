#pragma once

#include <cmath>

namespace haar {

// To nearest, ties to even, in the precision of the argument.
template <class Real>
[[nodiscard]] int round_to_int(Real value) {
  return static_cast<int>(std::lrint(value));
}

[[nodiscard]] constexpr int divide_up(int dividend, int divisor) {
  return (dividend + divisor - 1) / divisor;
}

}  // namespace haar
