#pragma once

#include <atomic>
#include <haardetect/cascade.hpp>
#include <map>
#include <mutex>
#include <optional>

#include "detector/backends/device.hpp"
#include "detector/platform/fork.hpp"

namespace haar {

// A device, and an engine on it for each cascade.
struct Engines {
  Engines(std::unique_ptr<Device> opened, std::span<const Cascade> cascades);

  std::unique_ptr<Device> device;
  std::vector<std::unique_ptr<Engine>> by_cascade;
};

// What the choice of a device knows of a call.
struct Work {
  std::optional<int> gpu = std::nullopt;  // The one that holds the frames, unless the host does.
  std::int64_t windows = 0;
  std::int64_t scans = 0;
};

// Chooses the device for each whole call. Any number of threads may use it at once.
class Dispatcher {
 public:
  // The settings have been checked.
  Dispatcher(std::vector<Cascade> cascades, const Settings& settings);

  // So many scans of a frame's levels.
  [[nodiscard]] Work work_of(const Frame& frame, Levels levels, std::int64_t scans = 1) const;

  // Gives `call` the engines that should do the work, and the CPU's if those fail and the choice was ours.
  auto run(const Work& work, const auto& call) const {
    const Engines& engines = choose(work);
    return or_on_cpu(work, [&] { return call(engines); }, call);
  }

  // The automatic choice must not fail where the CPU would succeed, as on a GPU that others have filled.
  auto or_on_cpu(const Work& work, const auto& attempt, const auto& call) const try {
    return attempt();
  } catch (const DeviceError&) {
    if (work.gpu || settings_.backend != Backend::automatic) throw;
    latest_backend_ = Backend::cpu;
    return call(*cpu_);
  }

  [[nodiscard]] std::span<const Cascade> cascades() const { return cascades_; }
  [[nodiscard]] const Threads& threads() const { return threads_; }
  [[nodiscard]] Backend latest_backend() const { return latest_backend_; }

 private:
  const Engines& choose(const Work& work) const;
  const Engines& choose_automatically(const Work& work) const;
  const Engines& gpu(int number) const;

  std::vector<Cascade> cascades_;
  Settings settings_;
  Threads threads_;
  std::optional<Engines> cpu_;

  mutable std::mutex gpus_mutex_;
  mutable std::map<int, ParentOwned<Engines, Service::cuda>> gpus_;
  mutable std::atomic<std::int64_t> cpu_nanoseconds_ = 0;
  mutable std::atomic<bool> has_tried_gpu_ = false;
  mutable std::atomic<const Engines*> automatic_gpu_ = nullptr;
  mutable std::atomic<Backend> latest_backend_ = Backend::cpu;
};

}  // namespace haar
