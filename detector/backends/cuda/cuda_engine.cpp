#include <atomic>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "detector/backends/cuda/workspace.hpp"
#include "detector/backends/gpu.hpp"

namespace haar::gpu {
namespace {

// Each frame in flight has a workspace of its own, so threads meet only to borrow and return one.
class CudaEngine final : public Engine {
 public:
  CudaEngine(const model::Tables& cascade, const Threads& threads, const GpuChoice& choice)
      : device_(choice.device),
        threads_(&threads),
        cascade_(cascade, choice.device, choice.shared_memory_limit) {}

  [[nodiscard]] std::vector<kernels::Hit> scan(const Frame& frame) const override {
    // A caller's own stream is a little quicker, but threads that share one would wait for each other.
    return CudaScan(*this, frame, /*may_overlap=*/workspaces_made_ > 1).finish();
  }

  [[nodiscard]] std::unique_ptr<Scan> start(const Frame& frame) const override {
    return std::make_unique<CudaScan>(*this, frame, /*may_overlap=*/true);
  }

 private:
  // Only a workspace that finished its frame goes back to the pool.
  class CudaScan final : public Scan {
   public:
    CudaScan(const CudaEngine& engine, const Frame& frame, bool may_overlap) : engine_(&engine) {
      const CurrentDevice current(engine.device_);
      workspace_ = engine.borrow_workspace();
      workspace_->start(frame, *engine.threads_, may_overlap);
    }

    [[nodiscard]] bool ready() const override { return workspace_->ready(); }

    [[nodiscard]] std::vector<kernels::Hit> finish() override {
      const CurrentDevice current(engine_->device_);
      std::vector<kernels::Hit> hits = workspace_->finish();
      const std::scoped_lock lock(engine_->pool_mutex_);
      engine_->pool_.push_back(std::move(workspace_));
      return hits;
    }

   private:
    const CudaEngine* engine_;
    std::unique_ptr<Workspace> workspace_;
  };

  std::unique_ptr<Workspace> borrow_workspace() const {
    if (const std::scoped_lock lock(pool_mutex_); !pool_.empty()) {
      std::unique_ptr<Workspace> workspace = std::move(pool_.back());
      pool_.pop_back();
      return workspace;
    }
    ++workspaces_made_;
    return std::make_unique<Workspace>(cascade_);
  }

  int device_;
  const Threads* threads_;
  DeviceCascade cascade_;
  mutable std::atomic<int> workspaces_made_ = 0;
  mutable std::mutex pool_mutex_;
  mutable std::vector<std::unique_ptr<Workspace>> pool_;
};

}  // namespace
}  // namespace haar::gpu

std::unique_ptr<haar::Engine> haar::make_cuda_engine(const model::Tables& cascade, const Threads& threads,
                                                     const GpuChoice& choice) {
  const gpu::CurrentDevice current(choice.device);
  return std::make_unique<gpu::CudaEngine>(cascade, threads, choice);
}
