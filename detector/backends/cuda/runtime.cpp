#include "detector/backends/cuda/runtime.hpp"

#include <haardetect/error.hpp>
#include <string>

namespace haar::gpu {
namespace {

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

std::string explain(cudaError_t status) {
  switch (status) {
    case cudaErrorNoDevice:
      return "there is no NVIDIA GPU";
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary: {
      int version = 0;
      static_cast<void>(cudaDriverGetVersion(&version));
      // A driver serves every runtime of its major version.
      const std::string needed = "one for CUDA " + version_text(CUDART_VERSION / 1000 * 1000) + " or later";
      if (version == 0) return "there is no NVIDIA driver; a GPU needs " + needed;
      return "the NVIDIA driver is too old: it serves CUDA " + version_text(version) + "; install " + needed;
    }
    case cudaErrorInitializationError:
      return "the driver did not start, as in a child forked after CUDA was used";
    case cudaErrorInvalidDevice:
      return "no GPU has that device number";
    case cudaErrorNoKernelImageForDevice:
      return "this build has no code for this GPU, which must be Turing or newer";
    default:
      return cudaGetErrorString(status);
  }
}

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // It is reported now, so no later call may find it.
  throw DeviceError(std::string("CUDA failed while ") + doing + ": " + explain(status) +
                    "; the cpu backend needs no GPU");
}

CUcontext current_context() {
  static const auto get_current = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  CUcontext context = nullptr;
  get_current(&context);
  return context;
}

cudaPointerAttributes attributes_of(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "looking up the image's memory");
  return attributes;
}

CurrentDevice::CurrentDevice(int device) : device_(device) { check(enter(), "choosing the GPU"); }

CurrentDevice::CurrentDevice(int device, std::nothrow_t /*tag*/) noexcept
    : device_(device), has_entered_(enter() == cudaSuccess) {}

cudaError_t CurrentDevice::enter() {
  if (const cudaError_t status = cudaGetDevice(&previous_device_); status != cudaSuccess) return status;
  previous_context_ = current_context();
  return cudaSetDevice(device_);
}

CurrentDevice::~CurrentDevice() {
  if (device_ != previous_device_) static_cast<void>(cudaSetDevice(previous_device_));
  if (previous_context_ == nullptr || previous_context_ == current_context()) return;
  driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent")(previous_context_);
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return Event(event);
}

DeviceMemory allocate_device_memory(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocating GPU memory");
  return DeviceMemory(memory);
}

PinnedMemory allocate_pinned_memory(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped),
        "allocating pinned memory");
  return PinnedMemory(memory);
}

}  // namespace haar::gpu
