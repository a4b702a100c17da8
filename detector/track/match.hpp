#pragma once

#include <optional>
#include <span>
#include <vector>

#include "detector/track/trail.hpp"

namespace haar::track {

// For each detection, the index of the trail that it continues, if any.
[[nodiscard]] std::vector<std::optional<std::size_t>> match(std::span<const Trail> trails,
                                                            std::span<const Finding> detections, double now);

}  // namespace haar::track
