// The geometry of a search: which pixels a view shows, and where its boxes lie in the image.
#pragma once

#include <climits>
#include <haardetect/geometry.hpp>
#include <vector>

#include "kernels/view_arithmetic.hpp"

namespace haar::search {

// The cosine and sine of a clockwise angle, in `kViewUnit`s. The same on every machine, and exact for
// quarter turns.
struct Turn {
  explicit Turn(double degrees);

  int cosine;
  int sine;
};

// All of an image and a border around it, turned so that what leans by `angle` stands upright, and then
// mirrored if asked.
[[nodiscard]] kernels::View view_of_image(Size image, double angle, bool mirrored, int border);

// A view or a part of one. It answers for the boxes whose centres lie in the rows that it owns.
struct Piece {
  kernels::View view;
  int first_own_row = 0;
  int end_own_row = INT_MAX;
  double zoom = 1;  // Its pixels for each of the image's.

  [[nodiscard]] bool owns(const Box& box) const {
    return box.y + box.height / 2 >= first_own_row && box.y + box.height / 2 < end_own_row;
  }
};

// A `view_of_image` whole, unless it is nearly all background, as when a long, narrow image is tilted. Then
// pieces that overlap along the image, whose pixels grow with its length and not with the square of that.
[[nodiscard]] std::vector<Piece> pieces_of(const kernels::View& view, Size image);

// The same piece with more pixels.
[[nodiscard]] Piece enlarged(const Piece& piece, double zoom);

// The inside of a box that leans by `angle`, upright.
[[nodiscard]] kernels::View view_of_box(const Box& box, double angle);

// The upright box of the image that has the same centre and covers as much.
[[nodiscard]] Box box_in_image(const Box& box, const Piece& piece);

}  // namespace haar::search
