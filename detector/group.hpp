#pragma once

#include <haardetect/detector.hpp>
#include <span>
#include <vector>

namespace haar {

// Merges raw hits as `cv::groupRectangles` does, in near-linear time when they are in scan order.
// Groups are listed by their first hit.
[[nodiscard]] std::vector<Detection> group_hits(std::span<const Detection> hits, int min_neighbors);

}  // namespace haar
