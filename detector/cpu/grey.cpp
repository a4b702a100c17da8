#include "detector/cpu/grey.hpp"

#include <algorithm>

#include "detector/arguments.hpp"
#include "kernels/pixel_arithmetic.hpp"

namespace haar {

void convert_to_grey(const kernels::Pixels& image, int first_row, int end_row,
                     const kernels::Plane<std::uint8_t>& grey) {
  bool is_valid = true;
  for (int y = first_row; y < end_row; ++y) {
    if (image.is_grey_plane()) {
      std::copy_n(image.as_grey_plane().row(y), image.width, grey.row(y));
      continue;
    }
    for (int x = 0; x < image.width; ++x) grey.row(y)[x] = kernels::grey_at(image, x, y, is_valid);
  }
  if (!is_valid) throw_invalid_samples();
}

}  // namespace haar
