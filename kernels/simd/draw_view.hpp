#pragma once

#include <cstdint>

#include "kernels/view_arithmetic.hpp"

namespace haar::kernels::simd {

// `view_pixel` for row `y` of a view whose steps are at most a pixel long.
void draw_view_row(const GreyPlane& source, const View& view, int y, std::uint8_t* row);

}  // namespace haar::kernels::simd
