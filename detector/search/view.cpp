#include "detector/search/view.hpp"

#include <algorithm>
#include <cmath>
#include <haardetect/error.hpp>
#include <haardetect/image.hpp>
#include <numbers>
#include <string>

#include "kernels/rounding.hpp"

namespace haar::search {
namespace {

using kernels::kWarpShift;
using kernels::kWarpUnit;

// A Taylor series, as the C library's last digits differ between machines.
int sine_in_units(double degrees) {
  const double radians = std::remainder(degrees, 360) * (std::numbers::pi / 180);
  double sum = 0;
  double term = radians;
  for (int power = 1; power < 30; power += 2) {
    sum += term;
    term *= -radians * radians / ((power + 1) * (power + 2));
  }
  return round_to_int(sum * kWarpUnit);
}

// A view of that size, whose centre shows the centre of the box.
kernels::Warp view_about(const Box& box, Size size, Turn turn, bool mirrored) {
  const int flip = mirrored ? -1 : 1;
  const auto axis = [&](int start, int length, int across, int down) {
    kernels::WarpAxis result{0, across, down};
    const std::int64_t twice_centre = (std::int64_t{2} * start + length - 1) * kWarpUnit;
    result.origin = (twice_centre - result.at(size.width - 1, size.height - 1)) / 2;
    return result;
  };
  return {size.width, size.height, axis(box.x, box.width, flip * turn.cosine, -turn.sine),
          axis(box.y, box.height, flip * turn.sine, turn.cosine)};
}

}  // namespace

Turn::Turn(double degrees) : cosine(sine_in_units(degrees + 90)), sine(sine_in_units(degrees)) {}

kernels::Warp view_of_image(Size image, double angle, bool mirrored, int border) {
  const Turn turn(angle);
  const auto side = [&](std::int64_t along, std::int64_t across) {
    const std::int64_t units = along * std::abs(turn.cosine) + across * std::abs(turn.sine);
    return static_cast<int>((units + kWarpUnit - 1) / kWarpUnit) + 2 * border;
  };
  const Size size{side(image.width, image.height), side(image.height, image.width)};
  if (std::max(size.width, size.height) > kMaxImageSide ||
      std::int64_t{size.width} * size.height > kMaxImagePixels) {
    throw ArgumentError("a turned view of this image would be " + std::to_string(size.width) + "x" +
                        std::to_string(size.height) + ", larger than an image may be; search it in pieces");
  }
  return view_about({0, 0, image.width, image.height}, size, turn, mirrored);
}

kernels::Warp view_of_box(const Box& box, double angle) {
  return view_about(box, {box.width, box.height}, Turn(angle), false);
}

Box box_in_image(const Box& box, const kernels::Warp& view) {
  const auto start = [&](const kernels::WarpAxis& axis, int length) {
    const std::int64_t twice_centre =
        axis.at(box.x, box.y) + axis.at(box.x + box.width - 1, box.y + box.height - 1);
    return static_cast<int>((twice_centre - std::int64_t{length - 2} * kWarpUnit) >> (kWarpShift + 1));
  };
  return {start(view.x, box.width), start(view.y, box.height), box.width, box.height};
}

}  // namespace haar::search
