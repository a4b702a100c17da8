#include "tests/support/images.hpp"

#include <algorithm>
#include <sstream>
#include <string>

#include "tests/support/files.hpp"
#include "tests/support/random.hpp"

namespace haar::test {
namespace {

GreyImage black_image(int width, int height) {
  return {width, height, std::vector<std::uint8_t>(static_cast<std::size_t>(width) * height)};
}

std::uint8_t& pixel(GreyImage& image, int x, int y) {
  return image.pixels[static_cast<std::size_t>(y) * image.width + x];
}

GreyImage parse_pgm(const std::string& content) {
  GreyImage image;
  std::string magic;
  std::istringstream(content) >> magic >> image.width >> image.height;
  image.pixels.assign(content.end() - std::ptrdiff_t{image.width} * image.height, content.end());
  return image;
}

}  // namespace

const GreyImage& portrait() {
  static const GreyImage image = parse_pgm(read_file(data_file("astronaut.pgm")));
  return image;
}

GreyImage tiled_portrait(int width, int height) {
  const kernels::GreyPlane tile = portrait().plane();
  GreyImage image = black_image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) pixel(image, x, y) = tile.row(y % tile.height)[x % tile.width];
  }
  return image;
}

GreyImage noise_image(int width, int height, std::uint32_t seed) {
  Random random(seed);
  GreyImage image = black_image(width, height);
  std::ranges::generate(image.pixels, [&] { return random.bits(); });
  return image;
}

GreyImage patchwork_image(int width, int height, std::uint32_t seed) {
  constexpr int kPatches = 24;
  Random random(seed);
  GreyImage image = noise_image(width, height, seed);
  for (int patch = 0; patch < kPatches; ++patch) {
    const int left = random.between(0, width - 1);
    const int top = random.between(0, height - 1);
    const int right = std::min(width, left + random.between(1, 1 + width / 2));
    const int bottom = std::min(height, top + random.between(1, 1 + height / 2));
    const int brightness = random.between(-30, 285);
    const int amplitude = random.one_in(4) ? 0 : random.between(10, 40);  // Contrast begins near 17.
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        pixel(image, x, y) = std::clamp(brightness + random.between(-amplitude, amplitude), 0, 255);
      }
    }
  }
  return image;
}

}  // namespace haar::test
