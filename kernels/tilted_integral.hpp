#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/types.hpp"

namespace haar::kernels {

// The tilted integral in plain loops: at (x, y), the sum over the triangle that widens upward from pixel
// (x - 1, y - 1). `sums` is one larger than the image each way, and `read_pixel(x, y)` gives the image.
template <class ReadPixel>
void write_tilted_integral(ReadPixel read_pixel, const Plane<std::uint32_t>& sums) {
  const auto pixel = [&](int x, int y) -> std::uint32_t { return x < 0 || y < 0 ? 0 : read_pixel(x, y); };
  const auto sum = [&](int x, int y) {
    // A triangle whose tip is beside the image covers what the one a step up and inward does.
    const int inside = std::clamp(x, 0, sums.width - 1);
    const int row = inside == x ? y : y - 1;
    return row < 0 ? 0 : sums.row(row)[inside];
  };
  std::fill_n(sums.row(0), sums.width, 0);
  for (int y = 1; y < sums.height; ++y) {
    for (int x = 0; x < sums.width; ++x) {
      sums.row(y)[x] =
          sum(x - 1, y - 1) + sum(x + 1, y - 1) - sum(x, y - 2) + pixel(x - 1, y - 1) + pixel(x - 1, y - 2);
    }
  }
}

}  // namespace haar::kernels
