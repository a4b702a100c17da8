#pragma once

#include <cstdint>

#include "kernels/warp_arithmetic.hpp"

namespace haar::kernels::simd {

// `warped_pixel` for row `y` of a view whose steps are at most a pixel long.
void warp_row(const GreyPlane& source, const Warp& warp, int y, std::uint8_t* row);

}  // namespace haar::kernels::simd
