#include "detector/backends/cuda/runtime.hpp"

#include <haardetect/error.hpp>
#include <string>

namespace haar::gpu {
namespace {

std::string explain(cudaError_t status) {
  switch (status) {
    case cudaErrorNoDevice:
      return "there is no NVIDIA GPU; use the cpu backend";
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return "the NVIDIA driver is missing or too old for CUDA " + std::to_string(CUDART_VERSION / 1000) +
             "; install a newer one, or use the cpu backend";
    case cudaErrorInvalidDevice:
      return "no GPU has that device number";
    case cudaErrorNoKernelImageForDevice:
      return "this build has no code for this GPU, which must be Turing or newer; use the cpu backend";
    default:
      return cudaGetErrorString(status);
  }
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // It is reported now, so no later call may find it.
  throw DeviceError(std::string("CUDA failed while ") + doing + ": " + explain(status));
}

CurrentDevice::CurrentDevice(int device) : device_(device) {
  check(cudaGetDevice(&previous_), "looking for a GPU");
  if (device != previous_) check(cudaSetDevice(device), "choosing the GPU");
}

CurrentDevice::CurrentDevice(int device, std::nothrow_t /*tag*/) noexcept
    : previous_(device), device_(device) {
  if (cudaGetDevice(&previous_) == cudaSuccess && device != previous_)
    static_cast<void>(cudaSetDevice(device));
}

CurrentDevice::~CurrentDevice() {
  if (device_ != previous_) static_cast<void>(cudaSetDevice(previous_));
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
