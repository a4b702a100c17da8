#pragma once

#include <cstdint>

#include "detector/cuda/runtime.hpp"
#include "detector/engine.hpp"
#include "detector/threads.hpp"
#include "kernels/cuda/launch.hpp"

namespace haar::gpu {

// Brings frames into device memory as grey planes, by the shortest way that each allows.
class GreyFrame {
 public:
  // Enqueues the work on `stream`. The plane is valid until the next call.
  [[nodiscard]] kernels::GreyPlane load(const Frame& frame, const Threads& threads,
                                        kernels::cuda::FrameCounters* counters, cudaStream_t stream);

 private:
  void stage_and_upload(const kernels::Pixels& image, const kernels::Plane<std::uint8_t>& grey,
                        const Threads& threads, cudaStream_t stream);

  HostBuffer<std::uint8_t> staging_;
  DeviceBuffer<std::uint8_t> pixels_;
};

}  // namespace haar::gpu
