#include "detector/batch.hpp"

#include <deque>
#include <utility>

namespace haar {

std::vector<std::vector<Detection>> run_batch(const Scanner& scanner, std::span<const Request> requests) {
  // Enough to keep a GPU busy while the host copies one frame and groups another.
  constexpr std::size_t kGpuFramesInFlight = 4;

  std::vector<std::vector<Detection>> results(requests.size());
  std::deque<std::pair<std::size_t, std::unique_ptr<Scan>>> on_gpu;
  std::vector<std::pair<std::size_t, const Engine*>> for_cpu;
  const auto finish_oldest_on_gpu = [&] {
    const auto& [index, scan] = on_gpu.front();
    results[index] = requests[index].detections(scan->finish());
    on_gpu.pop_front();
  };

  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (!requests[i].has_windows()) continue;
    const Engine& engine = scanner.engine_for(requests[i].frame());
    if (scanner.is_cpu(engine)) {
      for_cpu.emplace_back(i, &engine);
      continue;
    }
    if (on_gpu.size() == kGpuFramesInFlight) finish_oldest_on_gpu();
    on_gpu.emplace_back(i, engine.start(requests[i].frame()));
  }
  scanner.threads().for_each(static_cast<int>(for_cpu.size()), [&](int task) {
    const auto [index, engine] = for_cpu[task];
    results[index] = requests[index].detections(engine->scan(requests[index].frame()));
  });
  while (!on_gpu.empty()) finish_oldest_on_gpu();
  return results;
}

}  // namespace haar
