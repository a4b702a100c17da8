// Every layout and sample type gives the detections of the equivalent 8-bit grey picture.
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <array>
#include <cstring>
#include <haardetect/opencv.hpp>
#include <limits>
#include <opencv2/imgproc.hpp>

#include "cascade/load.hpp"
#include "tests/detector/fixtures.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_cascade.hpp"

namespace haar::test {
namespace {

constexpr int kWidth = 131;
constexpr int kHeight = 23;
constexpr Options kOptions{.scale_factor = 3};

// LBP with tiny cells on faint noise: one grey level more or less in a pixel changes some hit.
std::shared_ptr<const model::Tables> touchy_cascade() {
  return model::load_bytes(random_cascade_xml({.width = 4, .height = 4, .stages = 2, .lbp = true}, 1));
}

cv::Mat faint_noise() {
  cv::Mat image(kHeight, kWidth, CV_8UC4);
  cv::RNG random(1);
  constexpr int kNoise = 6;
  for (int y = 0; y < kHeight; ++y) {
    const int darkest = (256 - kNoise) * (y / 4) / (kHeight / 4);
    random.fill(image.row(y), cv::RNG::UNIFORM, darkest, darkest + kNoise);
  }
  return image;
}

struct Colours {
  Channels channels;
  std::vector<int> from_bgra;
};

// Which of channel (0), column (1) and row (2) varies fastest, and so on outward.
struct Arrangement {
  const char* name;
  std::array<int, 3> order;
  int spare_bytes;  // Between the outermost steps, and before the first sample.
  bool is_reversed;
};

template <class Number>
std::vector<std::uint8_t> bytes_of(Number number) {
  std::vector<std::uint8_t> bytes(sizeof number);
  std::memcpy(bytes.data(), &number, sizeof number);
  return bytes;
}

// Any sample that rounds to the value.
std::vector<std::uint8_t> encode(int value, Sample sample, Random& random) {
  if (sample == Sample::u8) return bytes_of<std::uint8_t>(value);
  if (sample == Sample::u16) {
    return bytes_of<std::uint16_t>(std::clamp(257 * value + 128 * random.between(-1, 1), 0, 65535));
  }
  const double real = (value + random.real(value == 0 ? -100 : -0.49, value == 255 ? 100 : 0.49)) / 255;
  return sample == Sample::f32 ? bytes_of(static_cast<float>(real)) : bytes_of(real);
}

// `memory` ends with the last sample, so that a sanitizer sees any read beyond it.
ImageView lay_out(const cv::Mat& bgra, const Colours& colours, Sample sample, const Arrangement& arrangement,
                  std::vector<std::uint8_t>& memory) {
  Random random(1);
  const std::array lengths{static_cast<int>(colours.from_bgra.size()), kWidth, kHeight};
  std::array<std::ptrdiff_t, 3> strides{};
  std::ptrdiff_t span = std::ssize(encode(0, sample, random));
  for (const int axis : arrangement.order) {
    strides[axis] = span + (axis == arrangement.order.back() ? arrangement.spare_bytes : 0);
    span += strides[axis] * (lengths[axis] - 1);
  }
  memory = std::vector<std::uint8_t>(arrangement.spare_bytes + span);
  std::uint8_t* first = memory.data() + arrangement.spare_bytes;
  for (int axis = 0; arrangement.is_reversed && axis < 3; ++axis) {
    first += strides[axis] * (lengths[axis] - 1);
    strides[axis] = -strides[axis];
  }
  for (int i = 0; i < kWidth * kHeight * lengths[0]; ++i) {
    const auto [channel, x, y] = std::array{i / (kWidth * kHeight), i % kWidth, i / kWidth % kHeight};
    std::ranges::copy(encode(bgra.at<cv::Vec4b>(y, x)[colours.from_bgra[channel]], sample, random),
                      first + channel * strides[0] + x * strides[1] + y * strides[2]);
  }
  return {first, kWidth, kHeight, colours.channels, strides[2], sample, strides[1], strides[0]};
}

using Layout = VariantTest;

TEST_P(Layout, NeverChangesTheAnswer) {
  const std::vector<Colours> all_colours{{Channels::grey, {0}},      {Channels::grey_alpha, {0, 3}},
                                         {Channels::bgr, {0, 1, 2}}, {Channels::bgra, {0, 1, 2, 3}},
                                         {Channels::rgb, {2, 1, 0}}, {Channels::rgba, {2, 1, 0, 3}}};
  const std::vector<Arrangement> arrangements{{"packed", {0, 1, 2}, 0, false},
                                              {"padded and unaligned", {0, 1, 2}, 3, false},
                                              {"reversed", {0, 1, 2}, 0, true},
                                              {"planar", {1, 2, 0}, 0, false},
                                              {"planar and reversed", {1, 2, 0}, 8, true},
                                              {"column-major", {2, 1, 0}, 0, false}};
  const cv::Mat bgra = faint_noise();
  std::array<cv::Mat, 2> greys;
  cv::extractChannel(bgra, greys[0], 0);
  cv::cvtColor(bgra, greys[1], cv::COLOR_BGRA2GRAY);
  const VariantDetector reference({}, touchy_cascade());
  const VariantDetector detector(GetParam(), touchy_cascade());
  std::vector<std::uint8_t> memory;
  for (const Colours& colours : all_colours) {
    const Answer expected = reference.detect(haar::view_of(greys[colours.from_bgra.size() / 3]), kOptions);
    ASSERT_GT(expected.hits.size(), 50);
    for (const Sample sample : {Sample::u8, Sample::u16, Sample::f32, Sample::f64}) {
      for (const Arrangement& arrangement : arrangements) {
        const ImageView image = lay_out(bgra, colours, sample, arrangement, memory);
        EXPECT_TRUE(same(detector.detect(image, kOptions).hits, expected.hits))
            << arrangement.name << ", channels " << static_cast<int>(colours.channels) << ", sample "
            << static_cast<int>(sample);
      }
    }
  }
}

TEST_P(Layout, MayRunBottomUpOrBroadcastGrey) {
  const GreyImage& grey = portrait();
  const VariantDetector detector(GetParam(), touchy_cascade());
  const Answer expected = detector.detect(view_of(grey), kOptions);

  cv::Mat flipped;
  cv::flip(cv::Mat(grey.pixels).reshape(1, grey.height), flipped, 0);
  const ImageView bottom_up{flipped.ptr(grey.height - 1), grey.width, grey.height, Channels::grey,
                            -grey.width};
  EXPECT_TRUE(same(detector.detect(bottom_up, kOptions).hits, expected.hits));

  const ImageView broadcast{grey.pixels.data(), grey.width, grey.height, Channels::rgb,
                            grey.width,         Sample::u8, 1,           0};
  EXPECT_TRUE(same(detector.detect(broadcast, kOptions).hits, expected.hits));
}

TEST_P(Layout, MaySpanMoreThan32Bits) {
  const GreyImage grey = noise_image(kWidth, kHeight, 1);
  constexpr std::ptrdiff_t kStride = 200'000'000;
  const auto unmap = [](void* memory) { munmap(memory, kStride * kHeight); };
  const std::unique_ptr<void, decltype(unmap)> memory(mmap(nullptr, kStride * kHeight, PROT_READ | PROT_WRITE,
                                                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
                                                           0));
  ASSERT_NE(memory.get(), MAP_FAILED);
  const cv::Mat sparse(kHeight, kWidth, CV_8UC1, memory.get(), kStride);
  cv::Mat(grey.pixels).reshape(1, kHeight).copyTo(sparse);
  const VariantDetector detector(GetParam(), touchy_cascade());
  EXPECT_TRUE(same(detector.detect(haar::view_of(sparse), kOptions).hits,
                   detector.detect(view_of(grey), kOptions).hits));
}

TEST_P(Layout, RefusesFloatsOffTheScale) {
  if (GetParam().name == Variant().name) GTEST_SKIP() << "The reference checks nothing.";
  const VariantDetector detector(GetParam(), touchy_cascade());
  for (const int type : {CV_32FC1, CV_32FC3, CV_64FC1}) {
    for (const double value : {std::numeric_limits<double>::quiet_NaN(), HUGE_VAL, 1.6, -0.6}) {
      for (const cv::Point at : {cv::Point(0, 0), cv::Point(kWidth - 1, kHeight - 1)}) {
        cv::Mat image(kHeight, kWidth, type, cv::Scalar::all(0.5));
        image({at, cv::Size(1, 1)}) = cv::Scalar(value, 0.5, 0.5);
        EXPECT_THAT(message_of<ArgumentError>([&] { return detector.detect(haar::view_of(image), {}); }),
                    testing::HasSubstr("0..1"));
        image = cv::Scalar::all(0.5);
        EXPECT_NO_THROW(static_cast<void>(detector.detect(haar::view_of(image), {})));
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Layout, testing::ValuesIn(all_variants()), testing::PrintToStringParamName());

}  // namespace
}  // namespace haar::test
