// What one pixel of a turned or mirrored view is. Shared by the host and the device, and all in integers.
#pragma once

#include <cstdint>

#include "kernels/pixel_arithmetic.hpp"
#include "kernels/types.hpp"

namespace haar::kernels {

inline constexpr int kViewShift = 16;
inline constexpr int kViewUnit = 1 << kViewShift;  // One pixel.

// The source's edge is repeated this far out, so that a face at the edge meets no false contour. Beyond
// lies one flat grey, which costs a scan almost nothing.
inline constexpr int kViewFringe = 16;
inline constexpr std::uint8_t kViewBackground = 128;

// How a coordinate in the source follows from a pixel of the view.
struct ViewAxis {
  std::int64_t origin = 0;
  int across = 0;
  int down = 0;

  [[nodiscard]] HAAR_HOST_DEVICE std::int64_t at(int x, int y) const {
    return origin + std::int64_t{across} * x + std::int64_t{down} * y;
  }
  bool operator==(const ViewAxis&) const = default;
};

struct View {
  int width = 0;
  int height = 0;
  ViewAxis x;
  ViewAxis y;

  bool operator==(const View&) const = default;
};

// -1 before the fringe of a source of that size, 1 after it, and otherwise 0.
HAAR_HOST_DEVICE int side_of_fringe(std::int64_t position, int size) {
  const std::int64_t pixel = position >> kViewShift;
  return pixel < -kViewFringe ? -1 : pixel >= size - 1 + kViewFringe ? 1 : 0;
}

HAAR_HOST_DEVICE Tap view_tap(std::int64_t position, int size) {
  const auto pixel = static_cast<int>(position >> kViewShift);
  if (pixel < 0) return {0, 0};
  if (pixel >= size - 1) return {size - 2, 256};
  return {pixel, static_cast<int>(position >> (kViewShift - 8) & 255)};
}

// The source has two pixels or more each way.
HAAR_HOST_DEVICE std::uint8_t view_pixel(const GreyPlane& source, const View& view, int x, int y) {
  const std::int64_t column = view.x.at(x, y);
  const std::int64_t row = view.y.at(x, y);
  if (side_of_fringe(column, source.width) != 0 || side_of_fringe(row, source.height) != 0) {
    return kViewBackground;
  }
  return resized_pixel(source, view_tap(column, source.width), view_tap(row, source.height));
}

}  // namespace haar::kernels
