#pragma once

#include <cstdint>

#include "detector/backends/cuda/runtime.hpp"
#include "detector/backends/engine.hpp"
#include "detector/platform/threads.hpp"
#include "kernels/cuda/launch.hpp"

namespace haar::gpu {

// Brings frames into device memory as grey planes, by the shortest way that each allows. A plane is valid
// until the next frame. Nothing here waits for the GPU.
class GreyFrame {
 public:
  // A whole frame, from the host or the device.
  [[nodiscard]] kernels::GreyPlane load(const Frame& frame, const Threads& threads,
                                        kernels::cuda::FrameCounters* counters, cudaStream_t stream);

  // A host frame in bands: the plane, and then the rows from `top` up to `bottom` for each band.
  [[nodiscard]] kernels::GreyPlane reserve(const kernels::Pixels& image);
  void upload(const kernels::Pixels& image, int top, int bottom, const Threads& threads, cudaStream_t stream);

 private:
  [[nodiscard]] kernels::Plane<std::uint8_t> plane(const kernels::Pixels& image) const;

  HostBuffer<std::uint8_t> staging_;
  DeviceBuffer<std::uint8_t> pixels_;
};

}  // namespace haar::gpu
