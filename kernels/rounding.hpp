#pragma once

#include <cmath>

#include "kernels/types.hpp"

namespace haar {

// To nearest, ties to even, in the precision of the argument.
template <class Real>
[[nodiscard]] int round_to_int(Real value) {
  return static_cast<int>(std::lrint(value));
}

template <class Integer>
[[nodiscard]] HAAR_HOST_DEVICE constexpr Integer divide_up(Integer dividend, Integer divisor) {
  return (dividend + divisor - 1) / divisor;
}

template <class Integer>
[[nodiscard]] HAAR_HOST_DEVICE constexpr Integer round_up(Integer value, Integer multiple) {
  return divide_up(value, multiple) * multiple;
}

}  // namespace haar
