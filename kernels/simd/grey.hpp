#pragma once

#include <cstdint>

#include "kernels/types.hpp"

namespace haar::kernels::simd {

// `grey_at` for the rows from `first_row` up to `end_row`. False if a float sample is invalid.
[[nodiscard]] bool convert_to_grey(const Pixels& image, int first_row, int end_row,
                                   const Plane<std::uint8_t>& grey);

}  // namespace haar::kernels::simd
