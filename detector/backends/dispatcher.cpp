#include "detector/backends/dispatcher.hpp"

#include <algorithm>
#include <utility>

#include "detector/pipeline/pyramid.hpp"

namespace haar {
namespace {

// Rough costs, in nanoseconds. They never change a result.
constexpr std::int64_t kCpuWindowCost = 12;
constexpr std::int64_t kCpuThreadCost = 200'000;  // A thread is woken for no less work than this.
constexpr std::int64_t kGpuScanCost = 60'000;
constexpr std::int64_t kGpuEngineCost = 10'000'000;
constexpr std::int64_t kGpuContextCost = 300'000'000;

// NOLINTNEXTLINE(*-non-const-global-variables): all detectors of a process share one context
std::atomic<std::int64_t> process_cpu_nanoseconds = 0;

}  // namespace

Engines::Engines(std::unique_ptr<Device> opened, std::span<const Cascade> cascades)
    : device(std::move(opened)) {
  for (const Cascade& cascade : cascades) by_cascade.push_back(device->prepare(tables_of(cascade)));
}

Dispatcher::Dispatcher(std::vector<Cascade> cascades, const Settings& settings)
    : cascades_(std::move(cascades)), settings_(settings), threads_(settings.threads) {
  if (settings_.backend == Backend::cuda) {
    choose({});
  } else {
    cpu_.emplace(open_cpu(threads_), cascades_);
  }
}

Work Dispatcher::work_of(const Frame& frame, Levels levels, std::int64_t scans) const {
  Work work{.windows = count_windows(levels) * scans, .scans = scans};
  if (frame.memory == Memory::host) return work;
  if (settings_.backend == Backend::cpu) {
    throw ArgumentError("image memory is on a GPU, but the backend is cpu; use auto or cuda");
  }
  work.gpu = gpu_holding(frame.pixels.data);
  return work;
}

const Engines& Dispatcher::choose(const Work& work) const {
  const Engines& engines = work.gpu || settings_.backend == Backend::cuda
                               ? gpu(work.gpu.value_or(settings_.device))
                           : settings_.backend == Backend::cpu ? *cpu_
                                                               : choose_automatically(work);
  latest_backend_.store(engines.device->backend(), std::memory_order_relaxed);
  return engines;
}

// Nobody knows how many calls will follow, so the GPU starts once the CPU has spent about as long as that
// start takes. One caller starts it. The others stay on the CPU meanwhile, and for good if it fails.
const Engines& Dispatcher::choose_automatically(const Work& work) const {
  const std::int64_t on_one_core = work.windows * kCpuWindowCost;
  if (on_one_core <= work.scans * kGpuScanCost || is_lost(Service::cuda)) return *cpu_;
  if (!has_tried_gpu_) {
    const auto cost =
        on_one_core / std::clamp<std::int64_t>(on_one_core / kCpuThreadCost, 1, threads_.count());
    const bool repays_context = (process_cpu_nanoseconds += cost) >= kGpuContextCost;
    const bool repays_engines = (cpu_nanoseconds_ += cost) >= kGpuEngineCost * std::ssize(cascades_);
    try {
      if (repays_context && repays_engines && !has_tried_gpu_.exchange(true))
        automatic_gpu_ = &gpu(settings_.device);
    } catch (const DeviceError&) {
      return *cpu_;
    }
  }
  return automatic_gpu_ == nullptr ? *cpu_ : *automatic_gpu_;
}

const Engines& Dispatcher::gpu(int number) const {
  require_cuda();
  const std::scoped_lock lock(gpus_mutex_);
  auto& engines = gpus_[number];
  if (!engines) {
    engines.reset(new Engines(open_gpu(number, threads_), cascades_));
    process_cpu_nanoseconds += kGpuContextCost;  // Other detectors need not repay the context again.
  }
  return *engines;
}

}  // namespace haar
