#include "apps/common/equalize.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/pixel_arithmetic.hpp"

namespace haar::apps {
namespace {

std::vector<std::uint8_t> grey_of(const Picture& picture) {
  if (picture.channels == Channels::grey) return {picture.data, picture.data + picture.pixels()};
  const bool blue_first = picture.channels == Channels::bgr;
  const kernels::Pixels pixels = {.data = picture.data + (blue_first ? 0 : 2),
                                  .row_stride = std::ptrdiff_t{3} * picture.width,
                                  .pixel_stride = 3,
                                  .colour_stride = blue_first ? 1 : -1};
  std::vector<std::uint8_t> grey(picture.pixels());
  auto value = grey.begin();
  bool is_valid = true;  // Only floats can be invalid.
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) *value++ = kernels::grey_at(pixels, x, y, is_valid);
  }
  return grey;
}

}  // namespace

std::vector<std::uint8_t> equalized_grey(const Picture& picture) {
  std::vector<std::uint8_t> grey = grey_of(picture);
  std::array<std::size_t, 256> counts = {};
  for (const std::uint8_t value : grey) ++counts[value];

  // The darkest value becomes 0, and the others fill 0..255 by their rank.
  const int darkest = std::ranges::min(grey);
  const std::size_t brighter = grey.size() - counts[darkest];
  if (brighter == 0) return grey;
  const float step = 255.0F / static_cast<float>(brighter);
  std::array<std::uint8_t, 256> equalized = {};
  std::size_t rank = 0;
  for (int value = darkest + 1; value < 256; ++value) {
    rank += counts[value];
    equalized[value] = std::lrint(static_cast<float>(rank) * step);
  }
  for (std::uint8_t& value : grey) value = equalized[value];
  return grey;
}

}  // namespace haar::apps
