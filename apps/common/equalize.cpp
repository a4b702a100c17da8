#include "apps/common/equalize.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace haar::apps {
namespace {

std::vector<std::uint8_t> grey_of(const Picture& picture) {
  if (picture.channels == Channels::grey) return {picture.data, picture.data + picture.pixels()};
  const int red = picture.channels == Channels::rgb ? 0 : 2;
  std::vector<std::uint8_t> grey(picture.pixels());
  const std::uint8_t* pixel = picture.data;
  for (std::uint8_t& value : grey) {
    value = (9798 * pixel[red] + 19235 * pixel[1] + 3735 * pixel[2 - red] + 16384) >> 15;
    pixel += 3;
  }
  return grey;
}

}  // namespace

std::vector<std::uint8_t> equalized_grey(const Picture& picture) {
  std::vector<std::uint8_t> grey = grey_of(picture);
  std::array<std::size_t, 256> counts = {};
  for (const std::uint8_t value : grey) ++counts[value];

  // The darkest value becomes 0, and the others spread over 0..255 by their rank.
  const int darkest = std::ranges::min(grey);
  const std::size_t brighter = grey.size() - counts[darkest];
  if (brighter == 0) return grey;
  const float step = 255.0F / static_cast<float>(brighter);
  std::array<std::uint8_t, 256> spread = {};
  std::size_t rank = 0;
  for (int value = darkest + 1; value < 256; ++value) {
    rank += counts[value];
    spread[value] = std::lrint(static_cast<float>(rank) * step);
  }
  for (std::uint8_t& value : grey) value = spread[value];
  return grey;
}

}  // namespace haar::apps
