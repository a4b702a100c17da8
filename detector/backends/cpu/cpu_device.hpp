// The CPU's grey conversion, which other devices use too. Both functions refuse invalid float samples.
#pragma once

#include "detector/backends/device.hpp"

namespace haar {

// A frame in host memory as a grey plane: its own pixels if they are one, or else a converted copy.
[[nodiscard]] Frame grey_on_host(const Frame& frame, const Threads& threads);

// Converts the rows from `top` up to `bottom` into the same rows of `grey`.
void convert_rows(const kernels::Pixels& image, int top, int bottom,
                  const kernels::Plane<std::uint8_t>& grey);

}  // namespace haar
