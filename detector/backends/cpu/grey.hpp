#pragma once

#include <cstdint>

#include "kernels/views.hpp"

namespace haar {

// Converts the rows from `first_row` up to `end_row` of a host image into the same rows of `grey`.
// Throws ArgumentError for invalid float samples.
void convert_to_grey(const kernels::Pixels& image, int first_row, int end_row,
                     const kernels::Plane<std::uint8_t>& grey);

}  // namespace haar
