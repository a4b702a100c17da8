#include "detector/backends/cpu/grey.hpp"

#include "detector/api/arguments.hpp"
#include "kernels/simd/grey.hpp"

namespace haar {

void convert_to_grey(const kernels::Pixels& image, int first_row, int end_row,
                     const kernels::Plane<std::uint8_t>& grey) {
  if (!kernels::simd::convert_to_grey(image, first_row, end_row, grey)) throw_invalid_samples();
}

}  // namespace haar
