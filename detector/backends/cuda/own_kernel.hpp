#pragma once

#include <atomic>
#include <chrono>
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
  using Clock = std::chrono::steady_clock;

  // The device must be current for every call.
  OwnKernel(std::function<std::string()> write_text, int device, int most_shared_bytes);
  OwnKernel(const OwnKernel&) = delete;
  OwnKernel& operator=(const OwnKernel&) = delete;
  ~OwnKernel();

  // Call it once at most, before any scan. False if the driver cannot do it.
  [[nodiscard]] bool compile();
  // Takes how long a caller has just waited for a scan, and compiles once that is worth its time.
  void note_wait(Clock::duration wait);
  // False while there is no kernel.
  [[nodiscard]] bool try_to_enqueue(const kernels::cuda::ScanLaunch& launch, cudaStream_t stream) const;

 private:
  struct Period {
    Clock::time_point start;
    Clock::duration waited{};
    int scans = 0;
  };

  [[nodiscard]] bool is_due(Clock::duration wait);

  std::function<std::string()> write_text_;
  int device_;
  int most_shared_bytes_;
  CUmodule module_ = nullptr;
  std::atomic<CUfunction> function_ = nullptr;

  std::mutex mutex_;
  bool has_tried_ = false;
  Period period_;
};

}  // namespace haar::gpu
