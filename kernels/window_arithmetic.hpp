// What a cascade computes on one window, exactly as OpenCV rounds it. Shared by the host and the device.
//
// `Tables` is model::Tables, or anything with the same members to index. A `Window` gives
//   upright(x, y), tilted(x, y)   the integrals, relative to the window's top left corner
//   norm                          its `contrast_norm`, for Haar features
// Integrals wrap at 32 bits, which leaves every sum within a window right.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "cascade/corners.hpp"
#include "cascade/tables.hpp"
#include "kernels/types.hpp"

namespace haar::kernels {

template <class Window>
HAAR_HOST_DEVICE int upright_sum(const Window& window, const model::Rect& rect) {
  const auto [a, b, c, d] = corners_of(rect, false);
  return static_cast<int>(window.upright(a.x, a.y) + window.upright(b.x, b.y) - window.upright(c.x, c.y) -
                          window.upright(d.x, d.y));
}

template <class Window>
HAAR_HOST_DEVICE int tilted_sum(const Window& window, const model::Rect& rect) {
  const auto [a, b, c, d] = corners_of(rect, true);
  return static_cast<int>(window.tilted(a.x, a.y) + window.tilted(b.x, b.y) - window.tilted(c.x, c.y) -
                          window.tilted(d.x, d.y));
}

// Contrast is measured over the window less a border of one pixel.
HAAR_HOST_DEVICE model::Rect contrast_rect(int window_width, int window_height) {
  return {1, 1, window_width - 2, window_height - 2};
}

// The variance of `area` pixels, times the area squared.
HAAR_HOST_DEVICE std::int64_t spread(int area, int sum, std::uint32_t sum_of_squares) {
  return std::int64_t{area} * sum_of_squares - std::int64_t{sum} * sum;
}

HAAR_HOST_DEVICE float contrast_norm(std::int64_t spread) {
  return static_cast<float>(1 / std::sqrt(static_cast<double>(spread)));
}

// A flat window has a standard deviation of about 10 or less. It is no hit, and causes no skip.
inline bool is_flat(int area, std::int64_t spread) {
  return spread <= 0 || static_cast<double>(area) * contrast_norm(spread) >= 0.1;
}

// `is_flat` as one comparison: the smallest spread that is not flat.
inline std::int64_t least_spread(int area) {
  std::int64_t flat = 0;
  std::int64_t not_flat = std::int64_t{200} * area * area;
  while (not_flat - flat > 1) {
    const std::int64_t middle = (flat + not_flat) / 2;
    (is_flat(area, middle) ? flat : not_flat) = middle;
  }
  return not_flat;
}

template <class Tables, class Window>
HAAR_HOST_DEVICE bool haar_goes_left(const Tables& tables, int index, const model::Node& node,
                                     const Window& window) {
  const model::Weights weights = tables.weights[index];
  const auto term = [&](int i) {
    const model::Rect rect = tables.rects[index * model::kRectsPerNode + i];
    return weights.of_rect[i] *
           static_cast<float>(node.tilted != 0 ? tilted_sum(window, rect) : upright_sum(window, rect));
  };
  float feature = term(0) + term(1);
  if (weights.of_rect[2] != 0) feature += term(2);
  return feature * window.norm < node.threshold;
}

// Clockwise around a 3x3 grid, from its top left cell.
template <class Visit>
HAAR_HOST_DEVICE void for_each_outer_lbp_cell(Visit visit) {
  visit(0, 0), visit(1, 0), visit(2, 0), visit(2, 1), visit(2, 2), visit(1, 2), visit(0, 2), visit(0, 1);
}

// One bit for each outer cell, from bit 7 down, set where its sum is at least the centre's.
// `corner(column, row)` reads the grid's 4x4 integral values.
template <class ReadCorner>
HAAR_HOST_DEVICE int lbp_code(ReadCorner corner) {
  const auto cell = [&](int x, int y) {
    return (corner(x + 1, y + 1) - corner(x, y + 1)) - (corner(x + 1, y) - corner(x, y));
  };
  // Sums are far below 2^31, so the top bit of a difference says which is smaller.
  const std::uint32_t centre = cell(1, 1);
  std::uint32_t smaller = 0;
  for_each_outer_lbp_cell([&](int x, int y) { smaller = smaller << 1 | (cell(x, y) - centre) >> 31; });
  return static_cast<int>(smaller ^ 0xff);
}

template <class Words>
HAAR_HOST_DEVICE bool lbp_code_goes_left(const Words& subsets, int index, int code) {
  return (subsets[index * model::kSubsetWordsPerNode + (code >> 5)] >> (code & 31) & 1) != 0;
}

template <class Tables, class Window>
HAAR_HOST_DEVICE bool lbp_goes_left(const Tables& tables, int index, const Window& window) {
  const model::Rect cell = tables.rects[index];
  const int code = lbp_code(
      [&](int x, int y) { return window.upright(cell.x + x * cell.width, cell.y + y * cell.height); });
  return lbp_code_goes_left(tables.subsets, index, code);
}

template <class Tables, class Window>
HAAR_HOST_DEVICE float tree_leaf(const Tables& tables, int tree, const Window& window) {
  int index = tables.roots[tree];
  while (index >= 0) {
    const model::Node node = tables.nodes[index];
    const bool goes_left = tables.kind == model::FeatureKind::haar
                               ? haar_goes_left(tables, index, node, window)
                               : lbp_goes_left(tables, index, window);
    index = goes_left ? node.left : node.right;
  }
  return tables.leaves[~index];
}

// The stage rejects the window when this is below its threshold.
template <class Tables, class Window>
HAAR_HOST_DEVICE double stage_sum(const Tables& tables, const model::Stage& stage, const Window& window) {
  double sum = 0;
  for (int i = 0; i < stage.tree_count; ++i) sum += tree_leaf(tables, stage.first_tree + i, window);
  return sum;
}

}  // namespace haar::kernels
