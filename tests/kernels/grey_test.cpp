#include "kernels/simd/grey.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

#include "kernels/pixel_arithmetic.hpp"
#include "tests/kernels/each_target.hpp"
#include "tests/support/random.hpp"

namespace haar::kernels {
namespace {

// Strides count samples.
template <class Sample>
Pixels view_of(const std::vector<Sample>& samples, SampleType type, int first, int width, int height,
               int row_stride, int pixel_stride, int colour_stride) {
  constexpr std::ptrdiff_t kSize = sizeof(Sample);
  return {reinterpret_cast<const std::uint8_t*>(samples.data() + first),
          width,
          height,
          row_stride * kSize,
          pixel_stride * kSize,
          colour_stride * kSize,
          type};
}

void expect_same_as_grey_at(const Pixels& image) {
  std::vector<std::uint8_t> expected;
  bool is_valid = true;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) expected.push_back(grey_at(image, x, y, is_valid));
  }
  test::on_each_target([&] {
    std::vector<std::uint8_t> grey(expected.size());
    ASSERT_EQ(
        simd::convert_to_grey(image, 0, image.height, {grey.data(), image.width, image.height, image.width}),
        is_valid);
    EXPECT_TRUE(!is_valid || grey == expected) << image.width << " wide, with strides " << image.row_stride
                                               << ' ' << image.pixel_stride << ' ' << image.colour_stride;
  });
}

template <class Sample>
void check_layouts(SampleType type, double lowest, double highest) {
  constexpr int kHeight = 3;
  test::Random random(1);
  for (const int width : {1, 5, 6, 17, 18, 19, 34, 65, 257, 531}) {
    for (const int channels : {1, 2, 3, 4}) {
      const int row = width * channels;
      std::vector<Sample> samples(static_cast<std::size_t>(row) * kHeight);
      for (Sample& sample : samples) sample = static_cast<Sample>(random.real(lowest, highest));
      const int colour = channels < 3 ? 0 : 1;
      const auto check = [&](int first, int row_stride, int pixel_stride, int colour_stride) {
        expect_same_as_grey_at(
            view_of(samples, type, first, width, kHeight, row_stride, pixel_stride, colour_stride));
      };
      check(0, row, channels, colour);                     // BGR
      check(2 * colour, row, channels, -colour);           // RGB
      check(row * (kHeight - 1), -row, channels, colour);  // Upside down
      check(row - channels, row, -channels, colour);       // Mirrored
      check(0, width, 1, colour * width * kHeight);        // Planar
      check(0, channels, channels * kHeight, colour);      // Column-major
    }
  }
}

TEST(Grey, Bytes) { check_layouts<std::uint8_t>(SampleType::u8, 0, 256); }
TEST(Grey, SixteenBits) { check_layouts<std::uint16_t>(SampleType::u16, 0, 65536); }
TEST(Grey, Floats) { check_layouts<float>(SampleType::f32, -0.1, 1.1); }
TEST(Grey, Doubles) { check_layouts<double>(SampleType::f64, -0.1, 1.1); }

TEST(Grey, RoundsEverySixteenBitValue) {
  std::vector<std::uint16_t> samples(65536);
  std::ranges::iota(samples, 0);
  expect_same_as_grey_at(view_of(samples, SampleType::u16, 0, 256, 256, 256, 1, 0));
}

template <class Real>
void check_ties_and_bad_samples(SampleType type) {
  std::vector<Real> samples(511);
  for (int i = 0; Real& sample : samples) sample = static_cast<Real>(i++) / 510;
  const Pixels image = view_of(samples, type, 0, 511, 1, 511, 1, 0);
  expect_same_as_grey_at(image);
  for (const double odd : {-0.5, 1.5, -0.51, 1.51, 255.0, HUGE_VAL, std::nan("")}) {
    for (const int x : {0, 300, 510}) {
      const Real before = std::exchange(samples[x], static_cast<Real>(odd));
      expect_same_as_grey_at(image);
      samples[x] = before;
    }
  }
}

TEST(Grey, RoundsTiesAndReportsBadFloats) { check_ties_and_bad_samples<float>(SampleType::f32); }
TEST(Grey, RoundsTiesAndReportsBadDoubles) { check_ties_and_bad_samples<double>(SampleType::f64); }

}  // namespace
}  // namespace haar::kernels
