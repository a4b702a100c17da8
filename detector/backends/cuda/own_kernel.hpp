#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>

#include "detector/backends/cuda/runtime.hpp"
#include "kernels/cuda/launch.hpp"

namespace haar::gpu {

// A kernel for one cascade, which the driver compiles from PTX. Any number of threads may use it at once.
//
// Compiling takes a second or two, unless the driver finds the result in its cache. It is not left to a
// background thread, because a process that exits while the driver compiles crashes.
class OwnKernel {
 public:
  struct Target {
    int device;
    int processors;
    int most_shared_bytes;
  };

  OwnKernel(std::function<std::string()> write_text, const Target& target);
  OwnKernel(const OwnKernel&) = delete;
  OwnKernel& operator=(const OwnKernel&) = delete;
  ~OwnKernel();

  // Both need the device to be current. Call this one once at most, before any scan. False if the driver
  // cannot do it.
  [[nodiscard]] bool compile();
  // Compiles once that is worth its time. False until then, and for good if that fails.
  [[nodiscard]] bool try_to_enqueue(const kernels::cuda::ScanLaunch& launch, cudaStream_t stream);

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool is_due(int tiles);

  std::function<std::string()> write_text_;
  Target target_;
  CUmodule module_ = nullptr;
  std::atomic<CUfunction> function_ = nullptr;

  std::mutex mutex_;
  bool has_tried_ = false;
  Clock::time_point period_start_;
  std::int64_t tiles_in_period_ = 0;
};

}  // namespace haar::gpu
