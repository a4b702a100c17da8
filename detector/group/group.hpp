#pragma once

#include <haardetect/detection.hpp>
#include <span>
#include <vector>

#include "detector/group/components.hpp"

namespace haar {

// A group for each of the labels that `label_components` gave the hits.
[[nodiscard]] std::vector<Detection> mean_of_each_label(std::span<const Detection> hits,
                                                        std::span<const int> labels);

// Merges raw hits as `cv::groupRectangles` does, in near-linear time when they are in scan order.
// Groups are listed by their first hit.
[[nodiscard]] std::vector<Detection> group_hits(std::span<const Detection> hits, int min_neighbors,
                                                double eps = kDetectorEps);

}  // namespace haar
