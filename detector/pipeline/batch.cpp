#include "detector/pipeline/batch.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <thread>
#include <utility>

namespace haar {
namespace {

std::vector<Detection> run_on(const Engines& engines, const Request& request) {
  return request.detections(engines.by_cascade[request.cascade]->scan(request.frame, request.levels));
}

}  // namespace

std::vector<Detection> run_one(const Dispatcher& dispatcher, const Request& request) {
  if (request.levels.empty()) return {};
  return dispatcher.run(dispatcher.work_of(request.frame, request.levels),
                        [&](const Engines& engines) { return run_on(engines, request); });
}

Results run_batch(const Dispatcher& dispatcher, std::span<const Request> requests,
                  const Checkpoint& checkpoint) {
  // Enough to keep a GPU busy while the host copies one frame and groups another.
  constexpr std::size_t kGpuScansInFlight = 4;
  // Frames in different memories need different devices, so each stretch of one kind is a call.
  std::vector<Work> stretches;
  for (const Request& request : requests) {
    const Work work = request.levels.empty() ? Work() : dispatcher.work_of(request.frame, request.levels);
    if (stretches.empty() || stretches.back().gpu != work.gpu) stretches.push_back({work.gpu});
    stretches.back().windows += work.windows;
    ++stretches.back().scans;
  }
  Results results;
  for (const Work& work : stretches) {
    const auto call = [&](const Engines& engines) {
      return run_overlapped(engines, requests.subspan(results.size(), work.scans), kGpuScansInFlight,
                            checkpoint);
    };
    std::ranges::move(dispatcher.run(work, call), std::back_inserter(results));
  }
  return results;
}

Results run_overlapped(const Engines& engines, std::span<const Request> requests,
                       std::size_t gpu_scans_in_flight, const Checkpoint& checkpoint) {
  Results results(requests.size());
  const Threads& threads = engines.device->threads();
  if (engines.device->backend() == Backend::cpu) {
    const std::thread::id caller = std::this_thread::get_id();
    threads.for_each(static_cast<int>(requests.size()), [&](int i) {
      if (checkpoint && std::this_thread::get_id() == caller) checkpoint();
      if (!requests[i].levels.empty()) results[i] = run_on(engines, requests[i]);
    });
    return results;
  }
  // From so many hits on, a frame takes longer to group than to scan.
  constexpr std::size_t kLeastHitsForThreads = 2000;
  std::vector<std::pair<std::size_t, Hits>> ungrouped;
  const auto group_side_by_side = [&] {
    threads.for_each(static_cast<int>(ungrouped.size()), [&](int frame) {
      auto& [i, hits] = ungrouped[frame];
      results[i] = requests[i].detections(std::move(hits));
    });
    ungrouped.clear();
  };
  std::deque<std::unique_ptr<Scan>> in_flight;
  for (std::size_t i = 0; i < requests.size(); ++i, in_flight.pop_front()) {
    if (checkpoint) checkpoint();
    while (in_flight.size() < std::min(gpu_scans_in_flight, requests.size() - i)) {
      const Request& next = requests[i + in_flight.size()];
      const Engine& engine = *engines.by_cascade[next.cascade];
      in_flight.push_back(next.levels.empty() ? nullptr : engine.start(next.frame, next.levels));
    }
    if (!in_flight.front()) continue;
    Hits hits = in_flight.front()->finish();
    if (hits.size() < kLeastHitsForThreads) {
      results[i] = requests[i].detections(std::move(hits));
      continue;
    }
    ungrouped.emplace_back(i, std::move(hits));
    if (std::ssize(ungrouped) == threads.count()) group_side_by_side();
  }
  group_side_by_side();
  return results;
}

}  // namespace haar
