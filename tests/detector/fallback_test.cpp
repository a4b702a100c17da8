// The automatic choice finishes on the CPU whatever a failing GPU began. This file takes the place of the
// CUDA backend, so it needs no GPU.
#include <gmock/gmock.h>

#include <haardetect/haardetect.hpp>
#include <utility>

#include "detector/backends/device.hpp"
#include "tests/support/detections.hpp"

namespace haar::test {
namespace {

// The step that takes this from 0 to -1 fails.
int steps_left = -1;  // NOLINT(*-non-const-global-variables): the library makes the device

void step() {
  if (steps_left-- == 0) throw DeviceError("out of memory");
}

class FakeScan final : public Scan {
 public:
  explicit FakeScan(Hits hits) : hits_(std::move(hits)) {}

  [[nodiscard]] bool ready() const override { return true; }
  [[nodiscard]] Hits finish() override {
    step();
    return hits_;
  }

 private:
  Hits hits_;
};

class FakeEngine final : public Engine {
 public:
  explicit FakeEngine(std::unique_ptr<Engine> cpu) : cpu_(std::move(cpu)) {}

  [[nodiscard]] Hits scan(const Frame& frame, Levels levels) const override {
    return start(frame, levels)->finish();
  }
  [[nodiscard]] std::unique_ptr<Scan> start(const Frame& frame, Levels levels) const override {
    step();
    return std::make_unique<FakeScan>(cpu_->scan(frame, levels));
  }

 private:
  std::unique_ptr<Engine> cpu_;
};

class FakeGpu final : public Device {
 public:
  explicit FakeGpu(const Threads& threads) : Device(Backend::cuda, threads), cpu_(open_cpu(threads)) {}

  [[nodiscard]] std::unique_ptr<Engine> prepare(const model::Tables& cascade) const override {
    step();
    return std::make_unique<FakeEngine>(cpu_->prepare(cascade));
  }
  [[nodiscard]] Frame load(const Frame& frame) const override {
    step();
    return cpu_->load(frame);
  }
  [[nodiscard]] std::vector<Frame> draw(const kernels::GreyPlane& source,
                                        std::span<const kernels::View> views) const override {
    step();
    return cpu_->draw(source, views);
  }

 private:
  std::unique_ptr<Device> cpu_;
};

constexpr Options kQuick{.scale_factor = 1.2, .min_neighbors = 1, .min_size = {30, 30}};

// It has the windows to repay any GPU's start, and they are quick to scan.
ImageView vast_blank() {
  static const GreyImage black{5000, 4000, std::vector<std::uint8_t>(20'000'000)};
  return view_of(black);
}

// Fails each step of a call in turn. `make` gives a detector or a search for some settings.
void expect_fallback(int steps, const auto& make, const auto& call) {
  steps_left = -1;
  const ImageView image = view_of(portrait());
  const auto expected = call(make({Backend::cpu, 1}), image);
  ASSERT_FALSE(expected.empty());
  const auto insistent = make({Backend::cuda, 1});
  const auto automatic = make({Backend::automatic, 1});
  for (int i = 0; i < 100 && automatic.backend() == Backend::cpu; ++i) call(automatic, image);
  ImageView on_gpu = image;
  on_gpu.memory = Memory::device;

  for (int failing = 0; failing <= steps; ++failing) {
    SCOPED_TRACE(failing);
    steps_left = failing;
    EXPECT_EQ(call(automatic, image), expected);
    EXPECT_EQ(automatic.backend(), failing < steps ? Backend::cpu : Backend::cuda);
    if (failing == steps) break;
    // The CPU takes nothing that it was told not to, or that it cannot read.
    steps_left = failing;
    EXPECT_THROW(call(insistent, image), DeviceError);
    steps_left = failing;
    EXPECT_THROW(call(automatic, on_gpu), DeviceError);
  }
}

Detector make_detector(const Settings& settings) { return Detector(stock_faces(), settings); }

TEST(Fallback, InAPlainScan) {
  expect_fallback(2, make_detector,
                  [](const Detector& detector, ImageView image) { return detector.detect(image, kQuick); });
}

TEST(Fallback, InASubmittedFrame) {
  expect_fallback(2, make_detector, [](const Detector& detector, ImageView image) {
    return detector.submit(image, kQuick).get();
  });
}

TEST(Fallback, InABatch) {
  expect_fallback(10, make_detector, [](const Detector& detector, ImageView image) {
    return detector.detect_batch(std::vector(5, image), kQuick);
  });
}

TEST(Fallback, InASearchAndItsParts) {
  const SearchPlan plan{.cascades = {stock_faces()}, .angles = {0, 20}, .within = {Cascade::builtin("eye")}};
  // A load; then a draw, and a start and a finish for each of two views; then those three for one face.
  expect_fallback(
      9, [&](const Settings& settings) { return Search(plan, settings); },
      [](const Search& search, ImageView image) {
        return search.find(image, {.scale_factor = 1.2, .min_size = {30, 30}});
      });
}

TEST(Fallback, AGpuThatCannotStartIsTriedOnce) {
  const Detector detector = make_detector({Backend::automatic, 1});
  steps_left = 0;
  for (int i = 0; i < 2; ++i) EXPECT_THAT(detector.detect(vast_blank()), testing::IsEmpty());
  EXPECT_EQ(steps_left, -1);
  EXPECT_EQ(detector.backend(), Backend::cpu);
}

TEST(Choice, EachFrameOfABatchGoesWhereItsMemoryIs) {
  steps_left = 100;
  const ImageView face = view_of(portrait());
  const ImageView tiny{face.data, 40, 40};
  ImageView on_gpu = face;
  on_gpu.memory = Memory::device;
  EXPECT_EQ(make_detector({Backend::automatic, 1}).detect_batch(std::vector{tiny, on_gpu, on_gpu, tiny}),
            make_detector({Backend::cpu, 1}).detect_batch(std::vector{tiny, face, face, tiny}));
  EXPECT_EQ(steps_left, 100 - 5);  // One engine and two scans.
}

TEST(Checkpoint, EndsABatchOrASearchBetweenScans) {
  steps_left = -1;
  const std::vector batch(40, view_of(portrait()));
  for (const Settings& settings : {Settings{Backend::cpu, 1}, Settings{Backend::cuda}}) {
    int calls = 0;
    const Checkpoint stop_at_third = [&] {
      if (++calls % 3 == 0) throw std::domain_error("stop");
    };
    const Detector detector = make_detector(settings);
    EXPECT_THROW(static_cast<void>(detector.detect_batch(batch, kQuick, stop_at_third)), std::domain_error);
    const Search search({.thorough = true}, settings);
    EXPECT_THROW(static_cast<void>(search.find(batch[0], kQuick, stop_at_third)), std::domain_error);
    EXPECT_EQ(calls, 6);
    EXPECT_EQ(detector.detect(batch[0]).size(), 1);
  }
}

}  // namespace
}  // namespace haar::test

namespace haar {

std::unique_ptr<Device> open_gpu(int /*number*/, const Threads& threads,
                                 std::size_t /*shared_memory_limit*/) {
  return std::make_unique<test::FakeGpu>(threads);
}
int gpu_holding(const void* /*address*/) { return 0; }
std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t /*bytes*/) {
  throw DeviceError("no pinned memory");
}

}  // namespace haar
