#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/window_arithmetic.hpp"

namespace haar::kernels::cuda {

// `contrast_norm` in f32, as most GPUs are 32 or 64 times slower in f64. `estimate(x)` must be within
// 2^-21 of 1 / sqrt(x), relatively. One Newton step on its exact residual is then within 2^-40, which
// settles the rounding for all but one spread in 10,000.
template <class Estimate>
HAAR_HOST_DEVICE float quick_contrast_norm(std::int64_t spread, Estimate estimate) {
  constexpr float kDoubt = 0x1p-38F;
  const float upper = static_cast<float>(static_cast<int>(spread >> 24)) * 0x1p24F;
  const auto lower = static_cast<float>(static_cast<int>(spread & 0xffffff));
  const float rounded = upper + lower;
  const float rest = lower - (rounded - upper);

  const float guess = estimate(rounded);
  const float square = guess * guess;
  float residual = std::fma(-rounded, square, 1.0F);
  residual = std::fma(-rounded, std::fma(guess, guess, -square), residual);
  residual = std::fma(-rest, square, residual);

  const float at_least = std::fma(0.5F * guess, residual - kDoubt, guess);
  const float at_most = std::fma(0.5F * guess, residual + kDoubt, guess);
  return at_least == at_most ? at_least : contrast_norm(spread);
}

}  // namespace haar::kernels::cuda
