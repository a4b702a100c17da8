#pragma once

#include <cstdint>
#include <vector>

#include "kernels/simd/draw_view.hpp"

namespace haar::trainer {

// Grey pixels without gaps.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;

  Picture() = default;
  Picture(int columns, int rows)
      : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows) {}
  Picture(const kernels::GreyPlane& source, const kernels::View& view) : Picture(view.width, view.height) {
    for (int y = 0; y < height; ++y) kernels::simd::draw_view_row(source, view, y, plane().row(y));
  }

  [[nodiscard]] kernels::Plane<std::uint8_t> plane() { return {pixels.data(), width, height, width}; }
  [[nodiscard]] kernels::GreyPlane plane() const { return {pixels.data(), width, height, width}; }
};

}  // namespace haar::trainer
