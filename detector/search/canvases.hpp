#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "detector/backends/canvas.hpp"
#include "detector/backends/gpu.hpp"
#include "detector/platform/fork.hpp"

namespace haar::search {

// Keeps the GPUs' canvases between images, as their memory is slow to allocate. Any number of threads may
// use it at once.
class GpuCanvases {
 public:
  [[nodiscard]] std::unique_ptr<Canvas> borrow(int device) {
    if (const std::scoped_lock lock(mutex_); idle_.contains(device)) {
      return std::unique_ptr<Canvas>(idle_.extract(device).mapped().release());
    }
    return make_cuda_canvas(device);
  }

  void give_back(int device, std::unique_ptr<Canvas> canvas) {
    const std::scoped_lock lock(mutex_);
    idle_.emplace(device, ParentOwned<Canvas>(canvas.release()));
  }

 private:
  std::mutex mutex_;
  std::multimap<int, ParentOwned<Canvas>> idle_;
};

}  // namespace haar::search
