#pragma once

#include <atomic>
#include <haardetect/detector.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "detector/backends/automatic.hpp"
#include "detector/backends/engine.hpp"
#include "detector/platform/fork.hpp"
#include "detector/platform/threads.hpp"

namespace haar {

// A cascade with its engines, and the choice among them. Any number of threads may use it at once.
class Scanner {
 public:
  // It shares the threads of a `partner`, so that together they stay within the setting.
  Scanner(Cascade cascade, const Settings& settings, const Scanner* partner = nullptr);

  // Announces so many scans of a frame's size, for which the automatic choice may start the GPU.
  void expect(const Frame& frame, std::size_t scans = 1) const;
  // The engine that should take a frame. The scanner owns it.
  [[nodiscard]] const Engine& engine_for(const Frame& frame) const;

  [[nodiscard]] bool is_cpu(const Engine& engine) const { return &engine == cpu_.get(); }
  [[nodiscard]] Backend latest_backend() const { return latest_backend_; }
  [[nodiscard]] const Cascade& cascade() const { return cascade_; }
  [[nodiscard]] const model::Tables& tables() const { return *cascade_.tables_; }
  [[nodiscard]] const Threads& threads() const { return *threads_; }

 private:
  class GpuOrElseCpu;

  const Engine& choose_engine(const Frame& frame) const;
  const Engine& gpu(int device) const;

  Cascade cascade_;
  Settings settings_;
  std::shared_ptr<const Threads> threads_;
  std::unique_ptr<Engine> cpu_;

  mutable std::mutex gpus_mutex_;
  mutable std::map<int, ParentOwned<Engine>> gpus_;
  mutable GpuPayoff payoff_;
  mutable std::unique_ptr<Engine> automatic_gpu_;  // Written once, before the flag.
  mutable std::atomic<bool> has_automatic_gpu_ = false;
  mutable std::atomic<Backend> latest_backend_ = Backend::cpu;
};

}  // namespace haar
