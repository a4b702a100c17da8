// Regions, and the views that show them.
#pragma once

#include <algorithm>
#include <cmath>
#include <haardetect/train.hpp>
#include <numbers>

#include "kernels/view_arithmetic.hpp"

namespace haar::trainer {

inline double area_of(const Region& region) { return region.width * region.height; }

inline double shared_area(const Region& a, const Region& b) {
  const double width = std::min(a.x + a.width, b.x + b.width) - std::max(a.x, b.x);
  const double height = std::min(a.y + a.height, b.y + b.height) - std::max(a.y, b.y);
  return std::max(width, 0.0) * std::max(height, 0.0);
}

inline Region region_about(double centre_x, double centre_y, double width, double height) {
  return {centre_x - width / 2, centre_y - height / 2, width, height};
}

// The region of the same centre and area that has the window's shape.
inline Region shaped_like(Size window, const Region& region) {
  const double scale = std::sqrt(area_of(region) / (window.width * window.height));
  return region_about(region.x + region.width / 2, region.y + region.height / 2, window.width * scale,
                      window.height * scale);
}

// A view of that size which shows the region, turned about its centre.
inline kernels::View view_of(const Region& region, Size size, double degrees = 0, bool mirrored = false) {
  const double across = region.width / size.width * (mirrored ? -1 : 1);
  const double down = region.height / size.height;
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const auto axis = [&](double centre, double per_column, double per_row) {
    const double origin = centre - 0.5 - (per_column * (size.width - 1) + per_row * (size.height - 1)) / 2;
    const auto units = [](double pixels) { return std::llround(pixels * kernels::kViewUnit); };
    return kernels::ViewAxis{units(origin), static_cast<int>(units(per_column)),
                             static_cast<int>(units(per_row))};
  };
  return {size.width, size.height, axis(region.x + region.width / 2, across * cosine, -down * sine),
          axis(region.y + region.height / 2, across * sine, down * cosine)};
}

// The part of a view from (x, y) on.
inline kernels::View part_of(kernels::View view, int x, int y, Size size) {
  view.x.origin = view.x.at(x, y);
  view.y.origin = view.y.at(x, y);
  view.width = size.width;
  view.height = size.height;
  return view;
}

// The upright region with the centre and sides of what a view shows.
inline Region region_of(const kernels::View& view) {
  const auto centre = [&](const kernels::ViewAxis& axis) {
    return static_cast<double>(axis.origin + axis.at(view.width - 1, view.height - 1)) / 2 /
               kernels::kViewUnit +
           0.5;
  };
  return region_about(centre(view.x), centre(view.y),
                      view.width * std::hypot(view.x.across, view.y.across) / kernels::kViewUnit,
                      view.height * std::hypot(view.x.down, view.y.down) / kernels::kViewUnit);
}

}  // namespace haar::trainer
