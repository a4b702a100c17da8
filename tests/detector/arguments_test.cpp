// A bad argument gets an error that names it, and a harmless one an empty result.
#include <gmock/gmock.h>

#include <cstdlib>
#include <haardetect/haardetect.hpp>
#include <limits>

#include "tests/support/detections.hpp"
#include "tests/support/variable.hpp"

namespace haar::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using Strides = std::vector<std::ptrdiff_t>;

constexpr std::ptrdiff_t kHuge = std::numeric_limits<std::ptrdiff_t>::max();

const void* pixels() { return portrait().pixels.data(); }

std::string error_of(const ImageView& image, const Options& options = {}) {
  return message_of<ArgumentError>([&] { return Detector().detect(image, options); });
}

std::string error_of_options(const Options& options) { return error_of(view_of(portrait()), options); }

std::string error_of_stack(const ImageStack& stack) {
  return message_of<ArgumentError>([&] { return Detector().detect_batch(stack); });
}

std::string error_of_settings(const Settings& settings) {
  return message_of<ArgumentError>([&] { return Detector(Cascade(), settings); });
}

TEST(Arguments, AnImageWithoutRoomForAWindowHasNoDetections) {
  const GreyImage line = noise_image(100'000, 1, 1);
  const Detector detector(stock_faces());
  for (const auto [width, height] :
       {Size{0, 0}, {0, 50}, {50, 0}, {1, 1}, {19, 50}, {50, 19}, {1, 100'000}, {100'000, 1}}) {
    const ImageView image{line.pixels.data(), width, height};
    EXPECT_THAT(detector.detect(image), IsEmpty());
    EXPECT_THAT(detector.submit(image).get(), IsEmpty());
    EXPECT_THAT(detector.detect_batch(ImageStack{image, 1}), testing::ElementsAre(IsEmpty()));
  }
  EXPECT_THAT(detector.detect(ImageView{}), IsEmpty());
  EXPECT_THAT(detector.detect_batch(ImageStack{}), IsEmpty());
}

TEST(Arguments, BadImages) {
  EXPECT_THAT(error_of({nullptr, 30, 30}), HasSubstr("image data is null"));
  EXPECT_THAT(error_of({pixels(), -1, 30}), HasSubstr("width and height are -1x30"));
  EXPECT_THAT(error_of({pixels(), 30, -1}), HasSubstr("width and height are 30x-1"));
  EXPECT_THAT(error_of({pixels(), 30, 30, Channels{9}}), HasSubstr("channels"));
  EXPECT_THAT(error_of({.data = pixels(), .width = 30, .height = 30, .sample = Sample{9}}),
              HasSubstr("sample"));
}

TEST(Arguments, BadStrides) {
  for (const std::ptrdiff_t stride : Strides{89, -89, 3, 0, kHuge, -kHuge - 1}) {
    EXPECT_THAT(error_of({pixels(), 30, 30, Channels::bgr, stride}), HasSubstr("row_stride")) << stride;
  }
  EXPECT_THAT(error_of({pixels(), 30, 30, Channels::grey, 30, Sample::f32}), HasSubstr("row_stride"));
  EXPECT_THAT(error_of({pixels(), 30, 30, Channels::bgr, 90, Sample::u8, 2}), HasSubstr("pixel_stride"));
  EXPECT_THAT(error_of({pixels(), 30, 30, Channels::bgr, 30, Sample::u8, 1, 899}),
              HasSubstr("channel_stride"));
  EXPECT_THAT(
      error_of({.data = pixels(), .width = 1000, .height = 1000, .pixel_stride = std::ptrdiff_t{1} << 37}),
      HasSubstr("too large"));
}

TEST(Arguments, BadBatches) {
  const ImageView image{pixels(), 30, 30};
  EXPECT_THAT(error_of_stack({image, -1}), HasSubstr("count"));
  for (const std::ptrdiff_t stride : Strides{899, -899, 30, 0, kHuge}) {
    EXPECT_THAT(error_of_stack({image, 2, stride}), HasSubstr("slice_stride")) << stride;
  }
  const std::vector<ImageView> images{image, image, {nullptr, 30, 30}};
  EXPECT_THAT(message_of<ArgumentError>([&] { return Detector().detect_batch(images); }),
              HasSubstr("image 2 of the batch: image data is null"));
}

TEST(Arguments, BadOptions) {
  for (const double factor : {1.0, 0.5, 0.0, -2.0, std::numeric_limits<double>::quiet_NaN(),
                              std::numeric_limits<double>::infinity()}) {
    EXPECT_THAT(error_of_options({.scale_factor = factor}), HasSubstr("scale_factor"));
    EXPECT_THAT(error_of_options({.scale_factor = factor, .lenient = true}), HasSubstr("scale_factor"));
  }
  EXPECT_THAT(error_of_options({.min_neighbors = -1}), HasSubstr("min_neighbors"));
  EXPECT_THAT(error_of_options({.min_size = {30, -1}}), HasSubstr("min_size"));
  EXPECT_THAT(error_of_options({.max_size = {-1, 30}}), HasSubstr("max_size"));
  EXPECT_THAT(error_of_options({.min_size = {30, 51}, .max_size = {50, 50}}),
              HasSubstr("min_size 30x51 is above max_size 50x50"));
}

TEST(Arguments, ExtremeOptionsAreValid) {
  constexpr int kMost = std::numeric_limits<int>::max();
  const Options options{std::numeric_limits<double>::max(), kMost, {kMost, kMost}, {kMost, kMost}};
  EXPECT_THAT(Detector().detect(view_of(portrait()), options), IsEmpty());
}

// The pixels are far fewer than claimed, so these also show that none is read first.
TEST(Arguments, Limits) {
  EXPECT_THAT(error_of({pixels(), kMaxImageSide + 1, 30}), HasSubstr("the limit for a side"));
  EXPECT_THAT(error_of({pixels(), 40'000, 25'001}), HasSubstr("the limit is 1000000000 pixels"));
  for (const double factor : {1.000001, 1 + std::numeric_limits<double>::epsilon()}) {
    EXPECT_THAT(error_of({pixels(), 4000, 3000}, {.scale_factor = factor}), HasSubstr("pyramid levels"));
  }
}

TEST(ArgumentsDeathTest, AForkedChildCannotCollectItsParentsDetections) {
  PendingDetections pending = Detector(stock_faces()).submit(view_of(portrait()));
  const auto collect = [&] {
    std::cerr << message_of<ArgumentError>([&] { return pending.get(); });
    std::_Exit(0);
  };
  EXPECT_EXIT(collect(), testing::ExitedWithCode(0), "process that submitted");
  EXPECT_EQ(pending.get().size(), 1);
}

TEST(Settings, BadValues) {
  EXPECT_THAT(error_of_settings({.threads = -1}), HasSubstr("threads"));
  EXPECT_THAT(error_of_settings({.device = -1}), HasSubstr("device"));
  EXPECT_THAT(message_of<ArgumentError>([] { return parse_backend("gpu"); }), HasSubstr("auto, cpu or cuda"));
}

TEST(Settings, TheEnvironmentSetsOnlyDefaults) {
  {
    const Variable threads("HAARDETECT_THREADS", "1");
    EXPECT_EQ(Detector().threads(), 1);
  }
  const Variable backend("HAARDETECT_BACKEND", "fast");
  const Variable threads("HAARDETECT_THREADS", "2x");
  EXPECT_THAT(error_of_settings({.threads = 1}), HasSubstr("HAARDETECT_BACKEND"));
  EXPECT_THAT(error_of_settings({.backend = Backend::cpu}), HasSubstr("HAARDETECT_THREADS"));
  EXPECT_EQ(Detector(Cascade(), {Backend::cpu, 1}).backend(), Backend::cpu);
}

TEST(Settings, AWrongWordForCompilingIsRefusedBeforeAnyGpuStarts) {
  const Variable compile("HAARDETECT_COMPILE", "yes");
  EXPECT_THAT(error_of_settings({.backend = Backend::automatic}), HasSubstr("auto, now or never"));
}

TEST(Settings, AMissingGpuIsAnErrorOnlyWhereItWasAskedFor) {
  constexpr int kNoSuchDevice = 1000;
  EXPECT_THROW(Detector(Cascade(), {.backend = Backend::cuda, .device = kNoSuchDevice}), DeviceError);

  // Enough work that it tries to start the GPU.
  const Detector detector(stock_faces(), {Backend::automatic, 1, kNoSuchDevice});
  const GreyImage black{4000, 3000, std::vector<std::uint8_t>(12'000'000)};
  for (int i = 0; i < 2; ++i) EXPECT_THAT(detector.detect(view_of(black)), IsEmpty());
  EXPECT_EQ(detector.detect(view_of(portrait())).size(), 1);
  EXPECT_EQ(detector.backend(), Backend::cpu);
}

TEST(Settings, TheCpuRefusesDeviceMemory) {
  ImageView image = view_of(portrait());
  image.memory = Memory::device;
  EXPECT_THAT(message_of<ArgumentError>([&] { return Detector(Cascade(), {Backend::cpu}).detect(image); }),
              HasSubstr("memory"));
}

}  // namespace
}  // namespace haar::test
