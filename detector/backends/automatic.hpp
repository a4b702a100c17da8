#pragma once

#include <atomic>
#include <span>

#include "kernels/views.hpp"

namespace haar {

// When `Backend::automatic` starts a GPU. Nobody knows how many frames will follow, so it waits until the
// CPU has spent about as long as that start takes. Any number of threads may use it at once.
class GpuPayoff {
 public:
  // Whether even a running GPU would be slower than the CPU.
  [[nodiscard]] static bool is_too_small(std::span<const kernels::Level> levels);

  // Counts so many scans of these levels. True once, when the GPU should be started.
  [[nodiscard]] bool add_work(std::span<const kernels::Level> levels, std::size_t scans, int threads);

  // Other detectors need not pay for the context again.
  static void note_running_gpu();

 private:
  std::atomic<double> cpu_seconds_ = 0;
  std::atomic<bool> has_paid_off_ = false;
};

}  // namespace haar
