#pragma once

#include <functional>
#include <span>

#include "detector/backends/cuda/runtime.hpp"
#include "detector/backends/device.hpp"
#include "kernels/cuda/launch.hpp"

namespace haar::gpu {

// Brings one frame after another into device memory as a grey plane, by the shortest way that each allows.
// Nothing here waits for the GPU.
class GreyBuffer {
 public:
  // Chooses the way and makes room. Then call `fill`, or `prepare_bands` and `upload` all the rows.
  void begin(const Frame& frame);
  [[nodiscard]] bool needs_upload() const { return way_ == Way::pinned || way_ == Way::staged; }
  [[nodiscard]] kernels::GreyPlane plane() const {
    return way_ == Way::in_place ? image_.as_grey_plane() : packed(pixels_.data()).as_const();
  }

  void fill(const Threads& threads, kernels::cuda::FrameCounters* counters, cudaStream_t stream);
  // Makes the bands that end at these rows ready for `upload`. Each is given to `send` in turn, on this
  // thread, while other threads go on with the next.
  void prepare_bands(std::span<const int> ends, const Threads& threads,
                     const std::function<void(int band)>& send);
  void upload(std::span<const int> ends, int band, cudaStream_t stream);

 private:
  enum class Way : std::uint8_t { in_place, converted_on_gpu, pinned, staged };

  [[nodiscard]] kernels::Plane<std::uint8_t> packed(std::uint8_t* memory) const {
    return {memory, image_.width, image_.height, image_.width};
  }

  kernels::Pixels image_;
  Way way_ = Way::in_place;
  HostBuffer<std::uint8_t> staging_;
  DeviceBuffer<std::uint8_t> pixels_;
};

}  // namespace haar::gpu
