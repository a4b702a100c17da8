#pragma once

#include <algorithm>
#include <cmath>

#include "cascade/corners.hpp"
#include "cascade/tables.hpp"

namespace haar::kernels {

// Whether integer arithmetic, in any order, gives a Haar node's feature. f32 is exact on whole numbers below
// 2^24.
inline bool has_whole_feature(const model::Tables& cascade, std::size_t node) {
  double largest_value = 0;
  for (std::size_t i = 0; const double weight : cascade.weights[node].of_rect) {
    if (weight != std::trunc(weight)) return false;
    const int pixels =
        pixels_in(cascade.rects[node * model::kRectsPerNode + i++], cascade.nodes[node].tilted != 0);
    largest_value += std::abs(weight) * std::max(pixels, 1) * 255;
  }
  return largest_value < 1 << 24;
}

}  // namespace haar::kernels
