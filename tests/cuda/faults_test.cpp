// Makes the CUDA runtime fail. The linker sends the library's calls through the wrappers here.
#include <cuda_runtime.h>
#include <gmock/gmock.h>

#include <functional>

#include "tests/cuda/gpu_test.hpp"
#include "tests/support/detections.hpp"
#include "tests/support/images.hpp"

namespace haar::test {
namespace {

// Counts calls, and fails the chosen one.
class Fault {
 public:
  void arm(int call, cudaError_t error) { *this = Fault(call, error); }
  void disarm() { *this = Fault(); }
  [[nodiscard]] int calls() const { return calls_; }

  cudaError_t intercept(const std::function<cudaError_t()>& real) {
    return calls_++ == failing_call_ ? error_ : real();
  }

  explicit Fault(int failing_call = -1, cudaError_t error = cudaSuccess)
      : failing_call_(failing_call), error_(error) {}

 private:
  int failing_call_;
  cudaError_t error_;
  int calls_ = 0;
};

// Each thread has its own, so that other tests' threads share nothing.
// NOLINTBEGIN(*-non-const-global-variables): the wrappers have no other way to reach them
thread_local Fault allocation;
thread_local Fault launch;
thread_local Fault driver;
// NOLINTEND(*-non-const-global-variables)

using testing::HasSubstr;
using CudaFaults = GpuTest;

// Fails each call of a new detector's first frame in turn.
void expect_recovery(Fault& fault, cudaError_t error, const char* words) {
  const std::vector<Detection> expected = detector_on(Backend::cpu).detect(view_of(portrait()));
  int failures = 0;
  for (;; ++failures) {
    const Detector detector = detector_on(Backend::cuda);
    fault.arm(failures, error);
    const std::string message = message_of<DeviceError>([&] { return detector.detect(view_of(portrait())); });
    const bool has_failed = fault.calls() > failures;
    fault.disarm();
    if (!has_failed) break;
    EXPECT_THAT(message, HasSubstr(words));
    EXPECT_TRUE(same(detector.detect(view_of(portrait())), expected));
  }
  EXPECT_GE(failures, 2);
}

TEST_F(CudaFaults, RunningOutOfMemory) {
  expect_recovery(allocation, cudaErrorMemoryAllocation, "out of memory");
}

TEST_F(CudaFaults, AFailedLaunch) {
  expect_recovery(launch, cudaErrorLaunchOutOfResources, "too many resources");
}

TEST_F(CudaFaults, RunningOutOfMemoryForTheCascade) {
  allocation.arm(3, cudaErrorMemoryAllocation);
  EXPECT_THAT(message_of<DeviceError>([] { return detector_on(Backend::cuda); }), HasSubstr("out of memory"));
}

TEST_F(CudaFaults, AutomaticTakesAFrameThatTheGpuHasNoRoomForToTheCpu) {
  const Detector detector(Cascade(), {.backend = Backend::automatic, .threads = 1});
  const GreyImage frame = tiled_portrait(1280, 720);
  for (int i = 0; i < 50 && detector.backend() == Backend::cpu; ++i)
    static_cast<void>(detector.detect(view_of(frame)));
  const GreyImage larger = tiled_portrait(1600, 1200);
  const std::vector<Detection> expected = detector_on(Backend::cpu).detect(view_of(larger));
  allocation.arm(0, cudaErrorMemoryAllocation);
  EXPECT_TRUE(same(detector.detect(view_of(larger)), expected));
  EXPECT_EQ(detector.backend(), Backend::cpu);
  EXPECT_TRUE(same(detector.detect(view_of(larger)), expected));
  EXPECT_EQ(detector.backend(), Backend::cuda);
}

TEST_F(CudaFaults, ASteadyStreamAllocatesNothing) {
  const Detector detector = detector_on(Backend::cuda);
  allocation.disarm();
  static_cast<void>(detector.detect(view_of(tiled_portrait(640, 480))));
  ASSERT_GT(allocation.calls(), 0);
  allocation.disarm();
  for (const int width : {640, 333, 600})
    EXPECT_FALSE(detector.detect(view_of(tiled_portrait(width, 480))).empty());
  EXPECT_EQ(allocation.calls(), 0);
}

TEST(DriverFaults, AnOldDriverIsNamed) {
  driver.arm(0, cudaErrorInsufficientDriver);
  EXPECT_THAT(message_of<DeviceError>([] { return detector_on(Backend::cuda); }),
              HasSubstr("driver is missing or too old"));
}

TEST(DriverFaults, AutomaticTriesTheGpuOnceAndStaysOnTheCpu) {
  const Detector detector(Cascade(), {.backend = Backend::automatic, .threads = 1});
  const GreyImage frame = tiled_portrait(1280, 720);
  const std::vector<Detection> expected = detector_on(Backend::cpu).detect(view_of(frame));
  driver.arm(0, cudaErrorInsufficientDriver);
  for (int i = 0; i < 50 && driver.calls() == 0; ++i)
    EXPECT_TRUE(same(detector.detect(view_of(frame)), expected));
  EXPECT_TRUE(same(detector.detect(view_of(frame)), expected));
  EXPECT_EQ(driver.calls(), 1);
  EXPECT_EQ(detector.backend(), Backend::cpu);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" {
decltype(cudaGetDevice) __real_cudaGetDevice;
decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;
cudaError_t __real_cudaMalloc(void** memory, std::size_t bytes);
cudaError_t __real_cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags);

cudaError_t __wrap_cudaGetDevice(int* device) {
  return driver.intercept([&] { return __real_cudaGetDevice(device); });
}
cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  return launch.intercept([&] { return __real_cudaLaunchKernelExC(config, kernel, arguments); });
}
cudaError_t __wrap_cudaMalloc(void** memory, std::size_t bytes) {
  return allocation.intercept([&] { return __real_cudaMalloc(memory, bytes); });
}
cudaError_t __wrap_cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags) {
  return allocation.intercept([&] { return __real_cudaHostAlloc(memory, bytes, flags); });
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace haar::test
