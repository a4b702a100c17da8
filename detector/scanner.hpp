#pragma once

#include <atomic>
#include <haardetect/detector.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "detector/engine.hpp"
#include "detector/fork.hpp"
#include "detector/threads.hpp"

namespace haar {

// A cascade with its engines, and the choice among them. Any number of threads may use it at once.
class Scanner {
 public:
  // It shares the threads of a `partner`, so that together they stay within the setting.
  Scanner(Cascade cascade, const Settings& settings, const Scanner* partner = nullptr);

  // The engine that should take a frame. The scanner owns it.
  [[nodiscard]] const Engine& engine_for(const Frame& frame) const;

  [[nodiscard]] bool is_cpu(const Engine& engine) const { return &engine == cpu_.get(); }
  [[nodiscard]] Backend latest_backend() const { return latest_backend_; }
  [[nodiscard]] const Cascade& cascade() const { return cascade_; }
  [[nodiscard]] const model::Tables& tables() const { return *cascade_.tables_; }
  [[nodiscard]] const Threads& threads() const { return *threads_; }

 private:
  const Engine& choose_engine(const Frame& frame) const;
  const Engine& gpu(int device) const;
  bool gpu_pays_off(const Frame& frame) const;

  Cascade cascade_;
  Settings settings_;
  std::shared_ptr<const Threads> threads_;
  std::unique_ptr<Engine> cpu_;

  mutable std::mutex gpus_mutex_;
  mutable std::map<int, ParentOwned<Engine>> gpus_;
  mutable std::atomic<bool> gpu_failed_to_start_ = false;
  mutable std::atomic<double> cpu_seconds_ = 0;
  mutable std::atomic<Backend> latest_backend_ = Backend::cpu;
};

}  // namespace haar
