#include "detector/search/view.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/rounding.hpp"

namespace haar::search {
namespace {

using kernels::kViewFringe;
using kernels::kViewShift;
using kernels::kViewUnit;

// A Taylor series, as the C library's last digits differ between machines.
int sine_in_units(double degrees) {
  const double radians = std::remainder(degrees, 360) * (std::numbers::pi / 180);
  double sum = 0;
  double term = radians;
  for (int power = 1; power < 30; power += 2) {
    sum += term;
    term *= -radians * radians / ((power + 1) * (power + 2));
  }
  return round_to_int(sum * kViewUnit);
}

// A view of that size, whose centre shows the centre of the box.
kernels::View view_about(const Box& box, Size size, Turn turn, bool mirrored) {
  const int flip = mirrored ? -1 : 1;
  const auto axis = [&](int start, int length, int across, int down) {
    kernels::ViewAxis result{0, across, down};
    const std::int64_t twice_centre = (std::int64_t{2} * start + length - 1) * kViewUnit;
    result.origin = (twice_centre - result.at(size.width - 1, size.height - 1)) / 2;
    return result;
  };
  return {size.width, size.height, axis(box.x, box.width, flip * turn.cosine, -turn.sine),
          axis(box.y, box.height, flip * turn.sine, turn.cosine)};
}

}  // namespace

Turn::Turn(double degrees) : cosine(sine_in_units(degrees + 90)), sine(sine_in_units(degrees)) {}

kernels::View view_of_image(Size image, double angle, bool mirrored, int border) {
  const Turn turn(angle);
  const auto side = [&](std::int64_t along, std::int64_t across) {
    const std::int64_t units = along * std::abs(turn.cosine) + across * std::abs(turn.sine);
    return static_cast<int>(divide_up<std::int64_t>(units, kViewUnit)) + 2 * border;
  };
  const Size size{side(image.width, image.height), side(image.height, image.width)};
  return view_about({0, 0, image.width, image.height}, size, turn, mirrored);
}

std::vector<Piece> pieces_of(const kernels::View& view, Size image) {
  constexpr int kMostGrowth = 8;
  const auto [breadth, length] = std::minmax({image.width + 2 * kViewFringe, image.height + 2 * kViewFringe});
  if (std::int64_t{view.width} * view.height <= std::int64_t{kMostGrowth} * breadth * length) return {{view}};

  // The image lies along a line through the view's centre. A piece is some rows of the view, cut down to the
  // columns near that line, with a margin for the objects whose centres lie on its edge.
  const kernels::ViewAxis& along = image.width > image.height ? view.x : view.y;
  const auto line_at = [&](int row) {
    return view.width / 2 + std::int64_t{row - view.height / 2} * along.across / along.down;
  };
  const int margin = breadth;
  const std::int64_t reach = std::int64_t{breadth} * (kViewUnit / 2) / std::abs(along.down) + margin;
  const int own_rows = 4 * breadth;
  std::vector<Piece> pieces;
  for (int row = 0; row < view.height; row += own_rows) {
    const int top = std::max(row - margin, 0);
    const int bottom = std::min(row + own_rows + margin, view.height);
    const auto [least, most] = std::minmax({line_at(top), line_at(bottom)});
    const auto left = static_cast<int>(std::max<std::int64_t>(least - reach, 0));
    const auto right = static_cast<int>(std::min<std::int64_t>(most + reach, view.width));
    kernels::View part{right - left, bottom - top, view.x, view.y};
    part.x.origin = view.x.at(left, top);
    part.y.origin = view.y.at(left, top);
    pieces.push_back({part, row - top, row - top + own_rows});
  }
  return pieces;
}

kernels::View view_of_box(const Box& box, double angle) {
  return view_about(box, {box.width, box.height}, Turn(angle), false);
}

Piece enlarged(const Piece& piece, double zoom) {
  const auto larger = [&](int length) { return static_cast<int>(std::min<double>(length * zoom, INT_MAX)); };
  const auto finer = [&](const kernels::ViewAxis& axis) {
    const int across = round_to_int(axis.across / zoom);
    const int down = round_to_int(axis.down / zoom);
    // The corner of the first pixel stays, so its centre moves.
    return kernels::ViewAxis{axis.origin + (across + down - axis.across - axis.down) / 2, across, down};
  };
  const kernels::View& view = piece.view;
  return {{larger(view.width), larger(view.height), finer(view.x), finer(view.y)},
          larger(piece.first_own_row),
          larger(piece.end_own_row),
          zoom};
}

Box box_in_image(const Box& box, const Piece& piece) {
  const int width = round_to_int(box.width / piece.zoom);
  const int height = round_to_int(box.height / piece.zoom);
  const auto start = [&](const kernels::ViewAxis& axis, int length) {
    const std::int64_t twice_centre =
        axis.at(box.x, box.y) + axis.at(box.x + box.width - 1, box.y + box.height - 1);
    return static_cast<int>((twice_centre - std::int64_t{length - 2} * kViewUnit) >> (kViewShift + 1));
  };
  return {start(piece.view.x, width), start(piece.view.y, height), width, height};
}

}  // namespace haar::search
