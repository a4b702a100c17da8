#include "kernels/simd/draw_view.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "detector/search/view.hpp"
#include "tests/kernels/each_target.hpp"
#include "tests/support/images.hpp"

namespace haar::kernels {
namespace {

void expect_same_as_view_pixel(const GreyPlane& source, const View& view) {
  std::vector<std::uint8_t> expected;
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) expected.push_back(view_pixel(source, view, x, y));
  }
  test::on_each_target([&] {
    std::vector<std::uint8_t> drawn(expected.size());
    const Plane<std::uint8_t> plane{drawn.data(), view.width, view.height, view.width};
    for (int y = 0; y < view.height; ++y) simd::draw_view_row(source, view, y, plane.row(y));
    EXPECT_TRUE(drawn == expected);
  });
}

TEST(View, VectorsGiveTheScalarPixels) {
  for (const Size size : {Size{2, 2}, Size{3, 90}, Size{101, 2}, Size{131, 77}}) {
    const test::GreyImage image = test::noise_image(size.width, size.height, 1);
    const GreyPlane top_down = image.plane();
    const GreyPlane bottom_up{top_down.row(size.height - 1), size.width, size.height, -top_down.pitch};
    for (const double angle : {0.0, 0.3, -8.0, 45.0, 90.0, 133.0, 180.0, -90.0}) {
      SCOPED_TRACE(testing::Message() << size.width << 'x' << size.height << " at " << angle);
      expect_same_as_view_pixel(top_down, search::view_of_image(size, angle, false, 0));
      expect_same_as_view_pixel(bottom_up, search::view_of_image(size, angle, true, 40));
    }
  }
}

TEST(View, TurnsByTheRoundedSineAndCosine) {
  for (int tenths = -3700; tenths <= 3700; ++tenths) {
    const search::Turn turn(tenths / 10.0);
    const double radians = tenths * std::numbers::pi / 1800;
    ASSERT_EQ(turn.cosine, std::lrint(std::cos(radians) * kViewUnit)) << tenths;
    ASSERT_EQ(turn.sine, std::lrint(std::sin(radians) * kViewUnit)) << tenths;
  }
}

}  // namespace
}  // namespace haar::kernels
