// What the parity tests ask. HAARDETECT_EXTRA_CASCADES and HAARDETECT_EXTRA_PHOTOS add folders of files.
#pragma once

#include <vector>

#include "tests/detector/oracle.hpp"

namespace haar::test {

// One tiny image for each route through the kernels: small enough for a GPU's sanitizer.
[[nodiscard]] std::vector<Trial> each_kind_of_cascade();

// The stock and extra cascades on a photo and on random crops.
[[nodiscard]] std::vector<Trial> trained_cascades();

// Their first stages alone, which find something in any photo.
[[nodiscard]] std::vector<Trial> shortened_cascades();

[[nodiscard]] std::vector<Trial> random_cascades();

// Thousands of nodes in stages that repeat one another's trees.
[[nodiscard]] std::vector<Trial> long_chains();

// Every size near the window's, strips, and size limits that keep no level.
[[nodiscard]] std::vector<Trial> odd_sizes();

// Cascades and images near the limits.
[[nodiscard]] std::vector<Trial> extremes();

// Large images, among them one with more hits than any first buffer holds.
[[nodiscard]] std::vector<Trial> large_images();

}  // namespace haar::test
