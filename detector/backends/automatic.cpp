#include "detector/backends/automatic.hpp"

#include <algorithm>

#include "detector/pipeline/pyramid.hpp"

namespace haar {
namespace {

// Rough costs, in seconds. They never change a result.
constexpr double kCpuWindowCost = 12e-9;
constexpr double kCpuThreadCost = 200e-6;  // A thread is woken for no less work than this.
constexpr double kGpuFrameCost = 60e-6;
constexpr double kGpuEngineCost = 10e-3;
constexpr double kGpuContextCost = 0.3;

std::atomic<double>& process_cpu_seconds() {
  static std::atomic<double> seconds = 0;
  return seconds;
}

double seconds_on_one_core(std::span<const kernels::Level> levels) {
  return static_cast<double>(count_windows(levels)) * kCpuWindowCost;
}

}  // namespace

bool GpuPayoff::is_too_small(std::span<const kernels::Level> levels) {
  return seconds_on_one_core(levels) < kGpuFrameCost;
}

bool GpuPayoff::add_work(std::span<const kernels::Level> levels, std::size_t scans, int threads) {
  if (has_paid_off_ || is_too_small(levels)) return false;
  const double on_one_core = seconds_on_one_core(levels) * static_cast<double>(scans);
  const double seconds = on_one_core / std::clamp<double>(on_one_core / kCpuThreadCost, 1, threads);
  const bool repays_context = (process_cpu_seconds() += seconds) >= kGpuContextCost;
  const bool repays_engine = (cpu_seconds_ += seconds) >= kGpuEngineCost;
  return repays_context && repays_engine && !has_paid_off_.exchange(true);
}

void GpuPayoff::note_running_gpu() { process_cpu_seconds() += kGpuContextCost; }

}  // namespace haar
