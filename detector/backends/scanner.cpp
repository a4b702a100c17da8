#include "detector/backends/scanner.hpp"

#include <haardetect/error.hpp>
#include <utility>

#include "detector/api/arguments.hpp"
#include "detector/backends/cpu/cpu_engine.hpp"
#include "detector/backends/gpu.hpp"

namespace haar {

// The automatic choice must not fail where the CPU would succeed, as on a GPU that others have filled.
class Scanner::GpuOrElseCpu final : public Engine {
 public:
  GpuOrElseCpu(const Scanner& scanner, const Engine& gpu) : scanner_(&scanner), gpu_(&gpu) {}

  [[nodiscard]] std::vector<kernels::Hit> scan(const Frame& frame) const override try {
    return gpu_->scan(frame);
  } catch (const DeviceError&) {
    return fall_back().scan(frame);
  }

  [[nodiscard]] std::unique_ptr<Scan> start(const Frame& frame) const override try {
    return gpu_->start(frame);
  } catch (const DeviceError&) {
    return fall_back().start(frame);
  }

 private:
  [[nodiscard]] const Engine& fall_back() const {
    scanner_->latest_backend_ = Backend::cpu;
    return *scanner_->cpu_;
  }

  const Scanner* scanner_;
  const Engine* gpu_;
};

Scanner::Scanner(Cascade cascade, const Settings& settings, const Scanner* partner)
    : cascade_(std::move(cascade)),
      settings_(checked_settings(settings)),
      threads_(partner ? partner->threads_ : std::make_shared<const Threads>(settings_.threads)) {
  if (settings_.backend == Backend::cuda) {
    gpu(settings_.device);
    latest_backend_ = Backend::cuda;
  } else {
    cpu_ = make_cpu_engine(tables(), threads());
  }
}

// One caller starts the GPU, once. The others stay on the CPU meanwhile, and for good if it fails.
void Scanner::expect(const Frame& frame, std::size_t scans) const {
  if (settings_.backend != Backend::automatic || frame.memory == Memory::device) return;
  if (!payoff_.add_work(frame.levels, scans, threads().count())) return;
  try {
    automatic_gpu_ = std::make_unique<GpuOrElseCpu>(*this, gpu(settings_.device));
  } catch (const DeviceError&) {
    return;
  }
  has_automatic_gpu_ = true;
}

const Engine& Scanner::engine_for(const Frame& frame) const {
  const Engine& engine = choose_engine(frame);
  latest_backend_.store(is_cpu(engine) ? Backend::cpu : Backend::cuda, std::memory_order_relaxed);
  return engine;
}

const Engine& Scanner::choose_engine(const Frame& frame) const {
  if (frame.memory == Memory::device) {
    if (settings_.backend == Backend::cpu) {
      throw ArgumentError("image memory is on a GPU, but the backend is cpu; use auto or cuda");
    }
    refuse_gpu_after_fork();
    return gpu(device_of(frame.pixels.data));
  }
  if (settings_.backend == Backend::cuda) return gpu(settings_.device);
  const bool use_gpu = has_automatic_gpu_ && !is_forked_child() && !GpuPayoff::is_too_small(frame.levels);
  return use_gpu ? *automatic_gpu_ : *cpu_;
}

const Engine& Scanner::gpu(int device) const {
  refuse_gpu_after_fork();
  const std::scoped_lock lock(gpus_mutex_);
  ParentOwned<Engine>& engine = gpus_[device];
  if (!engine) {
    engine.reset(make_cuda_engine(tables(), threads(), {.device = device}).release());
    GpuPayoff::note_running_gpu();
  }
  return *engine;
}

}  // namespace haar
