// The private interface of a backend. Any number of threads may use a device or an engine at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <haardetect/error.hpp>
#include <haardetect/image.hpp>
#include <haardetect/types.hpp>
#include <memory>
#include <span>
#include <vector>

#include "cascade/tables.hpp"
#include "detector/platform/threads.hpp"
#include "kernels/view_arithmetic.hpp"

namespace haar {

// An image that has been checked, or that a device has made.
struct Frame {
  kernels::Pixels pixels;
  Memory memory = Memory::host;
  void* stream = nullptr;                       // Device memory is ready in this stream's order.
  std::shared_ptr<const void> owner = nullptr;  // Null for borrowed pixels.

  [[nodiscard]] Size size() const { return {pixels.width, pixels.height}; }
};

[[nodiscard]] inline kernels::Pixels pixels_of(const kernels::GreyPlane& plane) {
  return {plane.data, plane.width, plane.height, plane.pitch, 1};
}

using Levels = std::span<const kernels::Level>;  // One at least, each with a window.
using Hits = std::vector<kernels::Hit>;          // In any order.

// A scan in flight. Destroying it waits until the frame is no longer read.
class Scan {
 public:
  virtual ~Scan() = default;

  [[nodiscard]] virtual bool ready() const = 0;
  // Waits for the hits. Call it once.
  [[nodiscard]] virtual Hits finish() = 0;
};

// A cascade prepared on a device. It takes frames in host memory, and those in that device's.
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual Hits scan(const Frame& frame, Levels levels) const = 0;
  // The same without waiting. The engine and both arguments must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<Scan> start(const Frame& frame, Levels levels) const = 0;
};

// The CPU or one GPU, with the memory that its engines share. It must outlive all that it makes, and its
// threads must outlive it.
class Device {
 public:
  Device(Backend backend, const Threads& threads) : backend_(backend), threads_(&threads) {}
  virtual ~Device() = default;

  // The cascade must outlive the engine.
  [[nodiscard]] virtual std::unique_ptr<Engine> prepare(const model::Tables& cascade) const = 0;
  // The frame as a grey plane in this device's memory, ready for any stream. It may borrow the pixels.
  [[nodiscard]] virtual Frame load(const Frame& frame) const = 0;
  // Views of such a plane, which has two pixels or more each way and must outlive them.
  [[nodiscard]] virtual std::vector<Frame> draw(const kernels::GreyPlane& source,
                                                std::span<const kernels::View> views) const = 0;

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] const Threads& threads() const { return *threads_; }

 private:
  Backend backend_;
  const Threads* threads_;
};

[[noreturn]] inline void throw_invalid_samples() {
  throw ArgumentError(
      "image has float samples that are NaN or far outside 0..1; if they are on a 0..255 scale, divide "
      "them by 255 or convert them to 8 bits");
}

// It takes no lock that a fork could leave held.
[[nodiscard]] std::unique_ptr<Device> open_cpu(const Threads& threads);

// `cuda/` defines the rest, or else `no_cuda.cpp`. Each throws DeviceError where there is no usable GPU.

// Tests lower the limit, to run a smaller chip's tiles, or with 0 the integrals in device memory.
[[nodiscard]] std::unique_ptr<Device> open_gpu(int number, const Threads& threads,
                                               std::size_t shared_memory_limit = SIZE_MAX);
// The number of the GPU whose memory this is. Throws ArgumentError for memory that kernels cannot read.
[[nodiscard]] int gpu_holding(const void* address);
[[nodiscard]] std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t bytes);

}  // namespace haar
