// Which sizes and windows OpenCV looks at, and where a hit lies in the image.
#pragma once

#include <cstdint>
#include <haardetect/types.hpp>
#include <span>
#include <vector>

#include "kernels/rounding.hpp"
#include "kernels/types.hpp"

namespace haar {

// From the largest image to the smallest; each has a window at least. Throws ArgumentError past
// `kMaxPyramidLevels`.
[[nodiscard]] std::vector<kernels::Level> plan_levels(Size image, Size window, const Options& options);

[[nodiscard]] std::int64_t count_windows(std::span<const kernels::Level> levels);

[[nodiscard]] inline int scaled(int length, float scale) {
  return round_to_int(static_cast<float>(length) * scale);
}

[[nodiscard]] inline Box box_of(const kernels::Hit& hit, const kernels::Level& level, Size window) {
  return {scaled(hit.x, level.scale), scaled(hit.y, level.scale), scaled(window.width, level.scale),
          scaled(window.height, level.scale)};
}

}  // namespace haar
