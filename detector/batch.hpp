#pragma once

#include <span>
#include <vector>

#include "detector/request.hpp"
#include "detector/scanner.hpp"

namespace haar {

// The detections of each request, in order, with their work overlapped.
[[nodiscard]] std::vector<std::vector<Detection>> run_batch(const Scanner& scanner,
                                                            std::span<const Request> requests);

}  // namespace haar
