#include "kernels/simd/warp.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "detector/search/view.hpp"
#include "tests/kernels/each_target.hpp"
#include "tests/support/images.hpp"

namespace haar::kernels {
namespace {

void expect_same_as_warped_pixel(const GreyPlane& source, const Warp& warp) {
  std::vector<std::uint8_t> expected;
  for (int y = 0; y < warp.height; ++y) {
    for (int x = 0; x < warp.width; ++x) expected.push_back(warped_pixel(source, warp, x, y));
  }
  test::on_each_target([&] {
    std::vector<std::uint8_t> view(expected.size());
    const Plane<std::uint8_t> plane{view.data(), warp.width, warp.height, warp.width};
    for (int y = 0; y < warp.height; ++y) simd::warp_row(source, warp, y, plane.row(y));
    EXPECT_TRUE(view == expected);
  });
}

TEST(Warp, VectorsGiveTheScalarPixels) {
  for (const Size size : {Size{2, 2}, Size{3, 90}, Size{101, 2}, Size{131, 77}}) {
    const test::GreyImage image = test::noise_image(size.width, size.height, 1);
    const GreyPlane top_down = image.plane();
    const GreyPlane bottom_up{top_down.row(size.height - 1), size.width, size.height, -top_down.pitch};
    for (const double angle : {0.0, 0.3, -8.0, 45.0, 90.0, 133.0, 180.0, -90.0}) {
      SCOPED_TRACE(testing::Message() << size.width << 'x' << size.height << " at " << angle);
      expect_same_as_warped_pixel(top_down, search::view_of_image(size, angle, false, 0));
      expect_same_as_warped_pixel(bottom_up, search::view_of_image(size, angle, true, 40));
    }
  }
}

TEST(Warp, TurnsByTheRoundedSineAndCosine) {
  for (int tenths = -3700; tenths <= 3700; ++tenths) {
    const search::Turn turn(tenths / 10.0);
    const double radians = tenths * M_PI / 1800;
    ASSERT_EQ(turn.cosine, std::lrint(std::cos(radians) * kWarpUnit)) << tenths;
    ASSERT_EQ(turn.sine, std::lrint(std::sin(radians) * kWarpUnit)) << tenths;
  }
}

}  // namespace
}  // namespace haar::kernels
