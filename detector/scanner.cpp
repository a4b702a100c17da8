#include "detector/scanner.hpp"

#include <haardetect/error.hpp>
#include <utility>

#include "detector/arguments.hpp"
#include "detector/cpu/cpu_engine.hpp"
#include "detector/gpu.hpp"

namespace haar {
namespace {

// Rough costs, in seconds. They steer `Backend::automatic` and never change a result.
constexpr double kCpuWindowCost = 15e-9;
constexpr double kGpuFrameCost = 60e-6;
constexpr double kGpuEngineCost = 10e-3;
constexpr double kGpuContextCost = 0.3;

// The CPU time that this process has spent on frames that a running GPU would have done faster.
std::atomic<double>& process_cpu_seconds() {
  static std::atomic<double> seconds = 0;
  return seconds;
}

void refuse_gpu_after_fork() {
  if (!is_forked_child()) return;
  throw DeviceError(
      "CUDA cannot be used in a forked child; start processes with 'spawn', or use the cpu backend");
}

}  // namespace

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
  if (settings_.backend == Backend::automatic && gpu_pays_off(frame)) {
    try {
      return gpu(settings_.device);
    } catch (const DeviceError&) {
      gpu_failed_to_start_ = true;
    }
  }
  return *cpu_;
}

const Engine& Scanner::gpu(int device) const {
  refuse_gpu_after_fork();
  const std::scoped_lock lock(gpus_mutex_);
  ParentOwned<Engine>& engine = gpus_[device];
  if (!engine) {
    engine.reset(make_cuda_engine(tables(), threads(), {.device = device}).release());
    // Both starts are paid for now.
    process_cpu_seconds() += kGpuContextCost;
    cpu_seconds_ += kGpuEngineCost;
  }
  return *engine;
}

// Nobody knows how many frames will follow. Starting the GPU once the CPU has spent as long as that
// start takes is never more than twice as slow as the better choice.
bool Scanner::gpu_pays_off(const Frame& frame) const {
  if (gpu_failed_to_start_ || is_forked_child()) return false;
  double windows = 0;
  for (const kernels::Level& level : frame.levels) windows += static_cast<double>(level.columns) * level.rows;
  if (windows * kCpuWindowCost < kGpuFrameCost) return false;
  const double seconds = windows * kCpuWindowCost / threads().count();
  const bool repays_context = (process_cpu_seconds() += seconds) >= kGpuContextCost;
  const bool repays_engine = (cpu_seconds_ += seconds) >= kGpuEngineCost;
  return repays_context && repays_engine;
}

}  // namespace haar
