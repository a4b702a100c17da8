#include "detector/pipeline/batch.hpp"

#include <deque>
#include <utility>

namespace haar {

std::vector<Detection> run_one(const Scanner& scanner, const Request& request) {
  if (!request.has_windows()) return {};
  scanner.expect(request.frame());
  return request.detections(scanner.engine_for(request.frame()).scan(request.frame()));
}

std::vector<std::vector<Detection>> run_batch(const Scanner& scanner, std::span<const Request> requests) {
  // Enough to keep a GPU busy while the host copies one frame and groups another.
  constexpr std::size_t kGpuFramesInFlight = 4;
  for (const Request& request : requests) scanner.expect(request.frame());
  return run_batch(std::vector(requests.size(), &scanner), requests, kGpuFramesInFlight);
}

std::vector<std::vector<Detection>> run_batch(std::span<const Scanner* const> scanners,
                                              std::span<const Request> requests,
                                              std::size_t gpu_frames_in_flight) {
  if (requests.empty()) return {};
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
    const Engine& engine = scanners[i]->engine_for(requests[i].frame());
    if (scanners[i]->is_cpu(engine)) {
      for_cpu.emplace_back(i, &engine);
      continue;
    }
    if (on_gpu.size() == gpu_frames_in_flight) finish_oldest_on_gpu();
    on_gpu.emplace_back(i, engine.start(requests[i].frame()));
  }
  scanners.front()->threads().for_each(static_cast<int>(for_cpu.size()), [&](int task) {
    const auto [index, engine] = for_cpu[task];
    results[index] = requests[index].detections(engine->scan(requests[index].frame()));
  });
  while (!on_gpu.empty()) finish_oldest_on_gpu();
  return results;
}

}  // namespace haar
