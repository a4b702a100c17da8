// The interfaces that only a GPU has, against the CPU backend.
#include <cuda_runtime.h>
#include <gmock/gmock.h>
#include <haardetect/haardetect.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <haardetect/opencv.hpp>
#include <limits>

#include "detector/backends/cuda/runtime.hpp"
#include "kernels/cuda/tuning.hpp"
#include "tests/cuda/gpu_test.hpp"
#include "tests/support/detections.hpp"
#include "tests/support/images.hpp"
#include "tests/support/random_cascade.hpp"

namespace haar::test {
namespace {

using testing::HasSubstr;
using CudaFrames = GpuTest;

// Bytes on the host and on the device, so that one layout can describe both.
class Mirrored {
 public:
  template <class Element>
  explicit Mirrored(const std::vector<Element>& elements)
      : host_(elements.size() * sizeof(Element)), device_(gpu::allocate_device_memory(host_.size())) {
    std::memcpy(host_.data(), elements.data(), host_.size());
    gpu::check(cudaMemcpy(device_.get(), host_.data(), host_.size(), cudaMemcpyHostToDevice), "uploading");
    gpu::check(cudaDeviceSynchronize(), "uploading");
  }

  [[nodiscard]] ImageView in(Memory memory, ImageView layout, std::ptrdiff_t offset = 0) const {
    layout.data =
        (memory == Memory::host ? host_.data() : static_cast<std::uint8_t*>(device_.get())) + offset;
    layout.memory = memory;
    return layout;
  }

 private:
  std::vector<std::uint8_t> host_;
  gpu::DeviceMemory device_;
};

// The portrait in several channels that differ a little.
template <class Number>
std::vector<Number> interleaved(int channels, double white) {
  std::vector<Number> samples;
  for (const std::uint8_t grey : portrait().pixels) {
    for (int channel = 0; channel < channels; ++channel) {
      samples.push_back(static_cast<Number>(std::max(grey - 20 * channel, 0) * white / 255));
    }
  }
  return samples;
}

ImageView portrait_layout(Channels channels = Channels::grey, Sample sample = Sample::u8) {
  return {.width = portrait().width, .height = portrait().height, .channels = channels, .sample = sample};
}

void expect_same_on_both(const Mirrored& bytes, const ImageView& layout, std::ptrdiff_t offset = 0) {
  const auto expected = detector_on(Backend::cpu).detect(bytes.in(Memory::host, layout, offset), kRawHits);
  const Detector automatic = detector_on(Backend::automatic);
  EXPECT_FALSE(expected.empty());
  EXPECT_TRUE(same(automatic.detect(bytes.in(Memory::device, layout, offset), kRawHits), expected));
  EXPECT_EQ(automatic.backend(), Backend::cuda);
}

TEST_F(CudaFrames, EveryFormatIsConvertedOnTheDevice) {
  expect_same_on_both(Mirrored(interleaved<std::uint8_t>(3, 255)), portrait_layout(Channels::bgr));
  expect_same_on_both(Mirrored(interleaved<std::uint8_t>(4, 255)), portrait_layout(Channels::rgba));
  expect_same_on_both(Mirrored(interleaved<std::uint16_t>(3, 65535)),
                      portrait_layout(Channels::rgb, Sample::u16));
  expect_same_on_both(Mirrored(interleaved<float>(3, 1)), portrait_layout(Channels::bgr, Sample::f32));
  expect_same_on_both(Mirrored(interleaved<double>(1, 1)), portrait_layout(Channels::grey, Sample::f64));
}

TEST_F(CudaFrames, YuyvIsGreyWithAPixelStrideOfTwo) {
  ImageView yuyv = portrait_layout();
  yuyv.pixel_stride = 2;
  expect_same_on_both(Mirrored(interleaved<std::uint8_t>(2, 255)), yuyv);
}

TEST_F(CudaFrames, APlaneMayHaveAnyPitch) {
  const std::ptrdiff_t pitch = portrait().width;
  ImageView part = portrait_layout();
  part.width -= 13;
  part.row_stride = pitch;
  expect_same_on_both(Mirrored(portrait().pixels), part, 13);

  std::vector<std::uint8_t> half_turned = portrait().pixels;
  std::ranges::reverse(half_turned);
  part.row_stride = -pitch;
  expect_same_on_both(Mirrored(half_turned), part, pitch * (part.height - 1));
}

TEST_F(CudaFrames, InvalidFloatsAreAnErrorThatDoesNotLinger) {
  std::vector<float> samples = interleaved<float>(1, 1);
  const Mirrored valid(samples);
  samples.back() = std::numeric_limits<float>::quiet_NaN();
  const Mirrored invalid(samples);
  const ImageView layout = portrait_layout(Channels::grey, Sample::f32);
  const Detector detector = detector_on(Backend::cuda);
  EXPECT_THAT(message_of<ArgumentError>([&] { return detector.detect(invalid.in(Memory::device, layout)); }),
              HasSubstr("NaN"));
  EXPECT_EQ(detector.detect(valid.in(Memory::device, layout)).size(), 1);
}

TEST_F(CudaFrames, HostMemoryIsNotTakenForDeviceMemory) {
  ImageView image = view_of(portrait());
  image.memory = Memory::device;
  EXPECT_THAT(message_of<ArgumentError>([&] { return detector_on(Backend::cuda).detect(image); }),
              HasSubstr("not a CUDA address"));
}

TEST_F(CudaFrames, AnotherContextStaysCurrentAndItsMemoryIsRefused) {
  const Detector made_before = detector_on(Backend::cuda);
  const Mirrored in_primary(portrait().pixels);
  const std::vector<Detection> expected = detector_on(Backend::cpu).detect(view_of(portrait()));
  CUcontext other = nullptr;
  ASSERT_EQ(gpu::driver_function<CUresult(CUcontext*, unsigned, CUdevice)>("cuCtxCreate_v2")(&other, 0, 0),
            CUDA_SUCCESS);
  {
    const Mirrored in_other(portrait().pixels);
    for (const Detector& detector : {made_before, detector_on(Backend::cuda)}) {
      EXPECT_TRUE(same(detector.detect(view_of(portrait())), expected));
      EXPECT_TRUE(same(detector.detect(in_primary.in(Memory::device, portrait_layout())), expected));
      EXPECT_THAT(message_of<ArgumentError>(
                      [&] { return detector.detect(in_other.in(Memory::device, portrait_layout())); }),
                  HasSubstr("primary"));
    }
  }
  EXPECT_EQ(gpu::current_context(), other);
  gpu::driver_function<CUresult(CUcontext)>("cuCtxDestroy_v2")(other);
  EXPECT_TRUE(same(made_before.detect(view_of(portrait())), expected));
}

TEST_F(CudaFrames, MemoryOfAPoolIsTaken) {
  ImageView frame = portrait_layout();
  void* memory = nullptr;
  gpu::check(cudaMallocAsync(&memory, portrait().pixels.size(), nullptr), "allocating");
  gpu::check(cudaMemcpy(memory, portrait().pixels.data(), portrait().pixels.size(), cudaMemcpyDefault),
             "uploading");
  frame.data = memory;
  frame.memory = Memory::device;
  EXPECT_EQ(detector_on(Backend::cuda).detect(frame).size(), 1);
  gpu::check(cudaFreeAsync(memory, nullptr), "freeing");
}

TEST_F(CudaFrames, DetectionWaitsItsTurnOnTheCallersStream) {
  const Mirrored source(portrait().pixels);
  const Mirrored target(std::vector<std::uint8_t>(portrait().pixels.size()));
  const gpu::Stream stream = gpu::make_stream();
  ImageView frame = target.in(Memory::device, portrait_layout());
  frame.stream = stream.get();
  const Detector detector = detector_on(Backend::cuda);
  ASSERT_TRUE(detector.detect(frame).empty());

  // The stream is held until the frame is submitted, and only then gets its pixels.
  std::atomic<bool> is_released = false;
  const auto hold = [](void* flag) { static_cast<std::atomic<bool>*>(flag)->wait(false); };
  gpu::check(cudaLaunchHostFunc(stream.get(), hold, &is_released), "holding the stream");
  gpu::check(cudaMemcpyAsync(const_cast<void*>(frame.data), source.in(Memory::device, frame).data,
                             portrait().pixels.size(), cudaMemcpyDeviceToDevice, stream.get()),
             "copying");
  PendingDetections pending = detector.submit(frame);
  EXPECT_FALSE(pending.ready());
  const std::vector<Detection> expected = detector_on(Backend::cpu).detect(view_of(portrait()));
  is_released = true;
  is_released.notify_one();
  EXPECT_TRUE(same(pending.get(), expected));
}

TEST_F(CudaFrames, AGpuMatIsScannedWhereItLies) {
  std::vector<std::uint8_t> colours = interleaved<std::uint8_t>(3, 255);
  const Mirrored bytes(colours);
  const cv::Size size(portrait().width, portrait().height);
  const cv::Rect part(5, 3, size.width - 9, size.height - 4);
  const cv::Mat on_host = cv::Mat(size, CV_8UC3, colours.data())(part);
  const cv::cuda::GpuMat on_device =
      cv::cuda::GpuMat(size, CV_8UC3, const_cast<void*>(bytes.in(Memory::device, {}).data))(part);
  const std::vector<cv::Rect> expected = detector_on(Backend::cpu).detect(on_host, kRawHits);
  ASSERT_FALSE(expected.empty());
  EXPECT_EQ(detector_on(Backend::automatic).detect(on_device, kRawHits), expected);
  EXPECT_EQ(haar::detect(on_device), haar::detect(on_host));
  CascadeClassifier classifier("frontalface_alt2");
  std::vector<cv::Rect> from_host;
  std::vector<cv::Rect> from_device;
  classifier.detectMultiScale(on_host, from_host);
  classifier.detectMultiScale(on_device, from_device);
  EXPECT_EQ(from_device, from_host);
  const Search search({.mirror = true});
  EXPECT_EQ(search.find(on_device), search.find(on_host));
}

TEST_F(CudaFrames, CSubmitsAFrameOnItsStream) {
  const Mirrored bytes(portrait().pixels);
  const gpu::Stream stream = gpu::make_stream();
  haar_image image{};
  image.data = bytes.in(Memory::device, {}).data;
  image.width = portrait().width;
  image.height = portrait().height;
  image.memory = HAAR_DEVICE;
  image.stream = stream.get();
  haar_detector* detector = nullptr;
  haar_pending* pending = nullptr;
  haar_result* result = nullptr;
  ASSERT_EQ(haar_detector_create(nullptr, nullptr, &detector), HAAR_OK);
  ASSERT_EQ(haar_submit(detector, &image, nullptr, &pending), HAAR_OK) << haar_last_error();
  haar_detector_destroy(detector);
  EXPECT_EQ(haar_pending_get(pending, &result), HAAR_OK) << haar_last_error();
  haar_pending_destroy(pending);
  std::vector<Detection> found;
  while (const haar_detection* one = haar_result_at(result, 0, static_cast<int>(found.size())))
    found.push_back({{one->x, one->y, one->width, one->height}, one->neighbors, one->score});
  haar_result_destroy(result);
  ASSERT_FALSE(found.empty());
  EXPECT_TRUE(same(found, Detector(Cascade(), {Backend::cpu}).detect(view_of(portrait()))));
}

TEST_F(CudaFrames, AStackMayLieOnTheDevice) {
  constexpr int kSlices = 7;
  const GreyImage tall = tiled_portrait(portrait().width, portrait().height * (kSlices + 1));
  const Mirrored bytes(tall.pixels);
  const std::ptrdiff_t slice_stride = std::ptrdiff_t{portrait().width} * (portrait().height + 5);
  const auto detect = [&](Backend backend, Memory memory) {
    return detector_on(backend).detect_batch({bytes.in(memory, portrait_layout()), kSlices, slice_stride});
  };
  const auto expected = detect(Backend::cpu, Memory::host);
  ASSERT_NE(expected.front(), expected.back());
  EXPECT_EQ(detect(Backend::cuda, Memory::device), expected);
}

TEST_F(CudaFrames, PinnedFramesGiveTheSameAnswer) {
  const PinnedBuffer buffer(portrait().pixels.size());
  std::ranges::copy(portrait().pixels, buffer.data());
  const ImageView part{buffer.data() + 7, portrait().width - 7, portrait().height, Channels::grey,
                       portrait().width};
  const auto expected = detector_on(Backend::cpu).detect(part, kRawHits);
  ASSERT_FALSE(expected.empty());
  EXPECT_TRUE(same(detector_on(Backend::cuda).submit(part, kRawHits).get(), expected));
}

TEST_F(CudaFrames, MoreLevelsThanOneLaunchTakes) {
  const Options fine{.scale_factor = 1.01, .min_neighbors = 0};
  EXPECT_TRUE(same(detector_on(Backend::cuda).detect(view_of(portrait()), fine),
                   detector_on(Backend::cpu).detect(view_of(portrait()), fine)));
}

TEST_F(CudaFrames, ALongChainFindsItsHitsWhetherOrNotTheyFitInParcels) {
  for (const bool lbp : {false, true}) {
    CascadeRecipe recipe = long_chain_recipe();
    recipe.most_trees = 200;
    recipe.grid_leaves = false;
    recipe.lbp = lbp;
    const Cascade cascade = Cascade::from_memory(random_cascade_xml(recipe, 2));
    std::size_t hits = 0;
    for (int side = 100;
         hits < std::size_t{3} * kernels::cuda::kMostParcels * kernels::cuda::kWindowsInParcel; side *= 2) {
      const GreyImage noise = noise_image(side, side, 1);
      const auto expected = Detector(cascade, {Backend::cpu}).detect(view_of(noise), kRawHits);
      EXPECT_TRUE(same(Detector(cascade, {Backend::cuda}).detect(view_of(noise), kRawHits), expected))
          << side;
      hits = expected.size();
    }
  }
}

TEST_F(CudaFrames, ABatchKeepsItsOrderWhenSomeFramesHaveManyHits) {
  const Cascade cascade = Cascade::from_memory(random_cascade_xml({.stages = 2}, 1));
  const std::array images{noise_image(400, 300, 1), noise_image(40, 30, 2), noise_image(300, 400, 3)};
  std::vector<ImageView> batch(8);
  for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = view_of(images.at(i % images.size()));
  const auto expected = Detector(cascade, {Backend::cpu}).detect_batch(batch, kRawHits);
  ASSERT_GT(expected.front().size(), 5000);
  EXPECT_EQ(Detector(cascade, {Backend::cuda, 2}).detect_batch(batch, kRawHits), expected);
}

TEST_F(CudaFrames, NoBandIsScannedBeforeItsRowsArrive) {
  const Detector gpu = detector_on(Backend::cuda);
  for (const int height : {801, 1000, 1333}) {
    // Leaves other pixels in the GPU's memory.
    static_cast<void>(gpu.detect(view_of(noise_image(1500, 1500, height))));
    const GreyImage frame = tiled_portrait(1001, height);
    EXPECT_TRUE(same(gpu.detect(view_of(frame), kRawHits),
                     detector_on(Backend::cpu).detect(view_of(frame), kRawHits)));
  }
}

TEST_F(CudaFrames, DevicesAreChosenByNumber) {
  const auto count = static_cast<int>(cuda_devices().size());
  EXPECT_EQ(Detector(stock_faces(), {.backend = Backend::cuda, .device = count - 1})
                .detect(view_of(portrait()))
                .size(),
            1);
  EXPECT_THAT(message_of<DeviceError>(
                  [&] { return Detector(Cascade(), {.backend = Backend::cuda, .device = count}); }),
              HasSubstr("device number"));
}

TEST_F(CudaFrames, AutomaticTakesAStreamToTheGpuButNoTinyCrop) {
  const Detector detector(stock_faces(), {.backend = Backend::automatic, .threads = 1});
  const GreyImage frame = tiled_portrait(1280, 720);
  for (int i = 0; i < 50 && detector.backend() == Backend::cpu; ++i)
    EXPECT_FALSE(detector.detect(view_of(frame)).empty());
  EXPECT_EQ(detector.backend(), Backend::cuda);
  static_cast<void>(detector.detect(view_of(tiled_portrait(48, 48))));
  EXPECT_EQ(detector.backend(), Backend::cpu);
}

// Prints what a forked child finds with the GPU, or why it cannot.
void fork_and_detect(bool another_library_started_cuda) {
  if (another_library_started_cuda) gpu::check(cudaFree(nullptr), "starting");
  if (fork() == 0) {
    std::cerr << message_of<DeviceError>(
        [] { std::cerr << detector_on(Backend::cuda).detect(view_of(portrait())).size() << " face"; });
  } else {
    wait(nullptr);
  }
  std::_Exit(0);
}

TEST(CudaDeathTest, AForkedChildUsesTheGpuUnlessItsParentDid) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // The new process runs this test up to its own statement, and must not start CUDA on the way.
  if (!testing::internal::InDeathTestChild() && cuda_devices().empty()) GTEST_SKIP() << "There is no GPU.";
  EXPECT_EXIT(fork_and_detect(false), testing::ExitedWithCode(0), "1 face");
  EXPECT_EXIT(fork_and_detect(true), testing::ExitedWithCode(0), "forked after CUDA was used");
}

}  // namespace
}  // namespace haar::test
