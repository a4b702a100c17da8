#include <algorithm>
#include <array>
#include <cmath>
#include <haardetect/equalize.hpp>
#include <haardetect/error.hpp>

#include "detector/api/arguments.hpp"
#include "detector/backends/cpu/cpu_device.hpp"

namespace haar {

std::vector<std::uint8_t> equalized_grey(const ImageView& image) {
  if (image.memory != Memory::host) throw ArgumentError("image memory must be the host's to be equalized");
  const Frame frame = checked_frame(image);
  std::vector<std::uint8_t> grey(static_cast<std::size_t>(image.width) * image.height);
  if (grey.empty()) return grey;
  convert_rows(frame.pixels, 0, image.height, {grey.data(), image.width, image.height, image.width});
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

}  // namespace haar
