// Owners of CUDA resources, and errors as exceptions.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <string>
#include <type_traits>

namespace haar::gpu {

// The cause of an error in the user's terms.
[[nodiscard]] std::string explain(cudaError_t status);
// Throws a DeviceError that says what failed while `doing` what, as in "starting a scan".
void check(cudaError_t status, const char* doing);

// A function of the driver, which is not linked, as it may be absent. The runtime must have started it.
template <class Function>
[[nodiscard]] Function* driver_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name));
}

[[nodiscard]] CUcontext current_context();
[[nodiscard]] cudaPointerAttributes attributes_of(const void* address);

// Makes a device's primary context current on this thread for a while. All our resources belong to it.
class CurrentDevice {
 public:
  explicit CurrentDevice(int device);
  // For destructors, which can do nothing about an error.
  CurrentDevice(int device, std::nothrow_t /*tag*/) noexcept;
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  ~CurrentDevice();

  [[nodiscard]] bool has_entered() const { return has_entered_; }

 private:
  [[nodiscard]] cudaError_t enter();

  int device_;
  int previous_device_ = device_;
  CUcontext previous_context_ = nullptr;
  bool has_entered_ = true;
};

// Errors are dropped: nothing can be done about them, and at exit the runtime may be gone already.
template <auto kRelease>
struct Release {
  void operator()(auto* resource) const { static_cast<void>(kRelease(resource)); }
};

using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Release<cudaStreamDestroy>>;
using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Release<cudaEventDestroy>>;
[[nodiscard]] Stream make_stream();
[[nodiscard]] Event make_event();

using DeviceMemory = std::unique_ptr<void, Release<cudaFree>>;
using PinnedMemory = std::unique_ptr<void, Release<cudaFreeHost>>;
[[nodiscard]] DeviceMemory allocate_device_memory(std::size_t bytes);
[[nodiscard]] PinnedMemory allocate_pinned_memory(std::size_t bytes);  // Every device can reach it.

// Uninitialised elements, whose capacity is kept from frame to frame.
template <class Element, auto kAllocate>
class Buffer {
 public:
  // Loses the content if it allocates. It leaves room, so that slowly growing frames seldom do, and gives
  // back what one huge frame took.
  Element* reserve(std::size_t count) {
    constexpr std::size_t kAlwaysKept = (std::size_t{64} << 20) / sizeof(Element);
    if (count > capacity_ || capacity_ > std::max(kAlwaysKept, 8 * count)) {
      memory_.reset();
      capacity_ = 0;
      const std::size_t roomy = count + count / 4;
      memory_ = kAllocate(roomy * sizeof(Element));
      capacity_ = roomy;
    }
    return data();
  }

  [[nodiscard]] Element* data() const { return static_cast<Element*>(memory_.get()); }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  decltype(kAllocate(0)) memory_;
  std::size_t capacity_ = 0;
};

template <class Element>
using DeviceBuffer = Buffer<Element, allocate_device_memory>;
template <class Element>
using HostBuffer = Buffer<Element, allocate_pinned_memory>;

}  // namespace haar::gpu
