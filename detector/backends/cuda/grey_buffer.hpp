#pragma once

#include "detector/backends/cuda/runtime.hpp"
#include "detector/backends/device.hpp"
#include "kernels/cuda/launch.hpp"

namespace haar::gpu {

// Brings one frame after another into device memory as a grey plane, by the shortest way that each allows.
// Nothing here waits for the GPU.
class GreyBuffer {
 public:
  // Chooses the way and makes room. Then call `fill`, or `upload` for all the rows.
  void begin(const Frame& frame);
  [[nodiscard]] bool needs_upload() const { return way_ == Way::pinned || way_ == Way::staged; }
  [[nodiscard]] kernels::GreyPlane plane() const {
    return way_ == Way::in_place ? image_.as_grey_plane() : packed(pixels_.data()).as_const();
  }

  void fill(const Threads& threads, kernels::cuda::FrameCounters* counters, cudaStream_t stream);
  void upload(int top, int bottom, const Threads& threads, cudaStream_t stream);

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
