// The geometry of a search: which pixels a view shows, and where its boxes lie in the image.
#pragma once

#include <haardetect/geometry.hpp>

#include "kernels/warp_arithmetic.hpp"

namespace haar::search {

// The cosine and sine of a clockwise angle, in warp units. The same on every machine, and exact for
// quarter turns.
struct Turn {
  explicit Turn(double degrees);

  int cosine;
  int sine;
};

// All of an image and a border around it, turned so that what leans by `angle` stands upright, and then
// mirrored if asked. Throws ArgumentError if that is larger than an image may be.
[[nodiscard]] kernels::Warp view_of_image(Size image, double angle, bool mirrored, int border);

// The inside of a box that leans by `angle`, upright.
[[nodiscard]] kernels::Warp view_of_box(const Box& box, double angle);

// The box of the same size whose centre is the same spot of the image.
[[nodiscard]] Box box_in_image(const Box& box, const kernels::Warp& view);

}  // namespace haar::search
