// Runs requests, and gives their detections in order.
#pragma once

#include <span>
#include <vector>

#include "detector/backends/dispatcher.hpp"
#include "detector/pipeline/request.hpp"

namespace haar {

using Results = std::vector<std::vector<Detection>>;

[[nodiscard]] std::vector<Detection> run_one(const Dispatcher& dispatcher, const Request& request);
[[nodiscard]] Results run_batch(const Dispatcher& dispatcher, std::span<const Request> requests,
                                const Checkpoint& checkpoint);
// On engines that have been chosen. The CPU's threads share the requests, and a GPU overlaps so many.
[[nodiscard]] Results run_overlapped(const Engines& engines, std::span<const Request> requests,
                                     std::size_t gpu_scans_in_flight, const Checkpoint& checkpoint);

}  // namespace haar
