#pragma once

#include <cstdint>
#include <vector>

#include "kernels/types.hpp"

namespace haar::test {

struct GreyImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  // Packed rows.

  [[nodiscard]] kernels::GreyPlane plane() const { return {pixels.data(), width, height, width}; }
};

// tests/data/astronaut.pgm: 320x240, with one face.
[[nodiscard]] const GreyImage& portrait();

// The portrait, repeated or cut to any size.
[[nodiscard]] GreyImage tiled_portrait(int width, int height);

[[nodiscard]] GreyImage noise_image(int width, int height, std::uint32_t seed);

// Overlapping patches, from flat to noisy and from black to white, so that some windows lack contrast.
[[nodiscard]] GreyImage patchwork_image(int width, int height, std::uint32_t seed);

}  // namespace haar::test
