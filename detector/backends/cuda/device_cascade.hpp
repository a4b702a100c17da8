#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>

#include "cascade/tables.hpp"
#include "detector/backends/cuda/own_kernel.hpp"
#include "detector/backends/cuda/runtime.hpp"
#include "detector/backends/cuda/schedule.hpp"
#include "detector/platform/environment.hpp"
#include "kernels/cuda/launch.hpp"

namespace haar::gpu {

// A cascade made ready for the current device: its tiles planned, its tables bound to textures. The cascade
// must outlive it.
class DeviceCascade {
 public:
  DeviceCascade(const model::Tables& cascade, int device, std::size_t shared_memory_limit,
                Compilation compilation);

  [[nodiscard]] const kernels::cuda::CascadeTextures& textures() const { return textures_; }
  [[nodiscard]] const Workload& workload() const { return workload_; }

  void enqueue(const kernels::cuda::ScanLaunch& launch, cudaStream_t stream) const;
  // As for `OwnKernel`.
  void note_wait(OwnKernel::Clock::duration wait) const;

 private:
  class BoundTable {
   public:
    BoundTable(std::span<const std::byte> bytes, const cudaChannelFormatDesc& texel, int device,
               cudaStream_t stream);
    BoundTable(const BoundTable&) = delete;
    BoundTable& operator=(const BoundTable&) = delete;
    ~BoundTable();

    [[nodiscard]] cudaTextureObject_t object() const { return object_; }

   private:
    int device_;
    DeviceMemory memory_;
    cudaTextureObject_t object_ = 0;
  };

  std::deque<BoundTable> tables_;
  kernels::cuda::CascadeTextures textures_{};
  Workload workload_{};
  mutable std::optional<OwnKernel> own_kernel_;
};

}  // namespace haar::gpu
