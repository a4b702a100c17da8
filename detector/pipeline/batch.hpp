#pragma once

#include <span>
#include <vector>

#include "detector/backends/scanner.hpp"
#include "detector/pipeline/request.hpp"

namespace haar {

[[nodiscard]] std::vector<Detection> run_one(const Scanner& scanner, const Request& request);

// The detections of each request, in order, with their work overlapped.
[[nodiscard]] std::vector<std::vector<Detection>> run_batch(const Scanner& scanner,
                                                            std::span<const Request> requests);
// The same with a scanner for each request. They share their threads, and expect the work already.
[[nodiscard]] std::vector<std::vector<Detection>> run_batch(std::span<const Scanner* const> scanners,
                                                            std::span<const Request> requests,
                                                            std::size_t gpu_frames_in_flight);

}  // namespace haar
