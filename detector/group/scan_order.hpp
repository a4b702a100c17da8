#pragma once

#include <span>

#include "kernels/types.hpp"

namespace haar {

// Orders hits by level, row and column, as OpenCV lists them on one thread, in linear time.
void sort_into_scan_order(std::span<kernels::Hit> hits, std::span<const kernels::Level> levels);

}  // namespace haar
