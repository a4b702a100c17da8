// Makes the CUDA runtime fail. The linker sends the library's calls through the wrappers here.
#include <cuda_runtime.h>
#include <gmock/gmock.h>

#include <functional>

#include "detector/backends/cuda/runtime.hpp"
#include "tests/cuda/gpu_test.hpp"
#include "tests/support/detections.hpp"
#include "tests/support/images.hpp"
#include "tests/support/variable.hpp"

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

  explicit Fault(int failing_call = -1, cudaError_t error = cudaSuccess) noexcept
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
thread_local int driver_version = 0;
thread_local const void* managed_address = nullptr;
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
  const Detector detector(stock_faces(), {.backend = Backend::automatic, .threads = 1});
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

// A cascade's own kernel is launched through the driver, and so is missing from this count.
int launches_for(const Detector& detector, const GreyImage& image, const std::vector<Detection>& expected) {
  launch.disarm();
  EXPECT_TRUE(same(detector.detect(view_of(image), kRawHits), expected));
  return launch.calls();
}

TEST_F(CudaFaults, AKernelIsCompiledWhenAskedForOrOnceTheGpuIsKeptBusy) {
  const Cascade eye = Cascade::builtin("eye");
  const auto expected = Detector(eye, {Backend::cpu}).detect(view_of(portrait()), kRawHits);
  ASSERT_FALSE(expected.empty());
  const GreyImage large = tiled_portrait(1920, 1080);
  const std::vector<ImageView> batch(100, view_of(large));
  const auto launches_before_and_after_work = [&](const char* setting) {
    const Variable compile("HAARDETECT_COMPILE", setting);
    const Detector detector(eye, {Backend::cuda});
    const int before = launches_for(detector, portrait(), expected);
    for (int i = 0; i < 100 && launches_for(detector, portrait(), expected) == 2; ++i)
      static_cast<void>(detector.detect_batch(batch));
    return std::pair(before, launches_for(detector, portrait(), expected));
  };
  EXPECT_EQ(launches_before_and_after_work("now"), std::pair(1, 1));
  EXPECT_EQ(launches_before_and_after_work("auto"), std::pair(2, 1));
  EXPECT_EQ(launches_before_and_after_work("never"), std::pair(2, 2));
}

TEST_F(CudaFaults, AutomaticFinishesASearchOnTheCpuWhicheverCallFails) {
  const SearchPlan plan{.cascades = {stock_faces()}, .angles = {0, 20}, .within = {Cascade::builtin("eye")}};
  const std::vector<Finding> expected = Search(plan, {Backend::cpu}).find(view_of(portrait()));
  ASSERT_FALSE(expected.at(0).parts.empty());
  static_cast<void>(detector_on(Backend::cuda));  // The process has then paid for its context.
  const GreyImage large = tiled_portrait(1600, 1200);
  const Checkpoint stop = [] { throw std::domain_error("stop"); };
  for (Fault* fault : {&allocation, &launch}) {
    int failures = 0;
    for (bool has_failed = true; has_failed; ++failures) {
      const Search search(plan, {Backend::automatic, 1});
      // Moves to the GPU, but stops before any scan has allocated its memory.
      EXPECT_THROW(static_cast<void>(search.find(view_of(large), {}, stop)), std::domain_error);
      ASSERT_EQ(search.backend(), Backend::cuda);

      fault->arm(failures, cudaErrorMemoryAllocation);
      EXPECT_EQ(search.find(view_of(portrait())), expected);
      has_failed = fault->calls() > failures;
      fault->disarm();
      EXPECT_EQ(search.backend(), has_failed ? Backend::cpu : Backend::cuda);
      EXPECT_EQ(search.find(view_of(portrait())), expected);
      EXPECT_EQ(search.backend(), Backend::cuda);
    }
    EXPECT_GE(failures, 5);
  }
}

TEST_F(CudaFaults, ASearchRecoversFromEachFailedAllocation) {
  const SearchPlan plan{.cascades = {stock_faces()}, .angles = {20}};
  const std::vector<Finding> expected = Search(plan, {Backend::cpu}).find(view_of(portrait()), kRawHits);
  for (int failing = 0; failing < 6; ++failing) {
    const Search search(plan, {Backend::cuda});
    allocation.arm(failing, cudaErrorMemoryAllocation);
    EXPECT_THROW(static_cast<void>(search.find(view_of(portrait()), kRawHits)), DeviceError);
    EXPECT_EQ(search.find(view_of(portrait()), kRawHits), expected);
  }
}

// Device memory stands in for it: the host would crash on reading that, as it can on managed memory.
TEST_F(CudaFaults, ManagedMemoryIsReadByTheGpuAlone) {
  const GreyImage large = tiled_portrait(1280, 960);
  const gpu::DeviceMemory memory = gpu::allocate_device_memory(large.pixels.size());
  gpu::check(cudaMemcpy(memory.get(), large.pixels.data(), large.pixels.size(), cudaMemcpyDefault),
             "uploading");
  gpu::check(cudaDeviceSynchronize(), "uploading");
  const SearchPlan plan{.cascades = {stock_faces()}, .mirror = true};
  managed_address = memory.get();
  for (const ImageView& host :
       {view_of(large), ImageView{large.pixels.data(), 640, 960, Channels::grey_alpha}}) {
    for (const Memory said_to_be : {Memory::host, Memory::device}) {
      ImageView managed = host;
      managed.data = memory.get();
      managed.memory = said_to_be;
      EXPECT_TRUE(same(detector_on(Backend::cuda).detect(managed), detector_on(Backend::cpu).detect(host)));
      EXPECT_EQ(Search(plan, {Backend::cuda}).find(managed), Search(plan, {Backend::cpu}).find(host));
    }
  }
  managed_address = nullptr;
}

TEST(DriverFaults, TheStatusNamesTheCause) {
  const auto status_with = [](cudaError_t error, int version) {
    driver.arm(0, error);
    driver_version = version;
    return cuda_status();
  };
  const std::string needed = "CUDA " + std::to_string(CUDART_VERSION / 1000) + ".0 or later";
  EXPECT_EQ(status_with(cudaErrorNoDevice, CUDART_VERSION), "there is no NVIDIA GPU");
  EXPECT_EQ(status_with(cudaErrorInsufficientDriver, 0),
            "there is no NVIDIA driver; a GPU needs one for " + needed);
  EXPECT_EQ(status_with(cudaErrorInsufficientDriver, 11080),
            "the NVIDIA driver is too old: it serves CUDA 11.8; install one for " + needed);
  driver.arm(0, cudaErrorInsufficientDriver);
  EXPECT_THAT(message_of<DeviceError>([] { return detector_on(Backend::cuda); }), HasSubstr("too old"));
  EXPECT_EQ(cuda_status() == "ready", !cuda_devices().empty());
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" {
decltype(cudaGetDevice) __real_cudaGetDevice;
decltype(cudaGetDeviceCount) __real_cudaGetDeviceCount;
decltype(cudaPointerGetAttributes) __real_cudaPointerGetAttributes;
decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;
cudaError_t __real_cudaMalloc(void** memory, std::size_t bytes);
cudaError_t __real_cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags);

cudaError_t __wrap_cudaGetDevice(int* device) {
  return driver.intercept([&] { return __real_cudaGetDevice(device); });
}
cudaError_t __wrap_cudaGetDeviceCount(int* count) {
  return driver.intercept([&] { return __real_cudaGetDeviceCount(count); });
}
cudaError_t __wrap_cudaDriverGetVersion(int* version) {
  *version = driver_version;
  return cudaSuccess;
}
cudaError_t __wrap_cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  const cudaError_t status = __real_cudaPointerGetAttributes(attributes, address);
  if (address == managed_address) attributes->type = cudaMemoryTypeManaged;
  return status;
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
