// Which sizes and windows OpenCV looks at, and where a hit lies in the image.
#pragma once

#include <haardetect/detector.hpp>
#include <vector>

#include "kernels/views.hpp"

namespace haar {

// From the largest image to the smallest; each has a window at least. Throws ArgumentError past
// `kMaxPyramidLevels`.
[[nodiscard]] std::vector<kernels::Level> plan_levels(Size image, Size window, const Options& options);

[[nodiscard]] Box box_of(const kernels::Hit& hit, const kernels::Level& level, Size window);

}  // namespace haar
