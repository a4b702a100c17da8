// Draws views and scans them, as many at once as memory allows.
#pragma once

#include <span>
#include <vector>

#include "detector/backends/canvas.hpp"
#include "detector/backends/scanner.hpp"

namespace haar::search {

// One cascade on one view.
struct Pass {
  const Scanner* scanner;
  kernels::Warp view;
};

// The detections of each pass, in order and in the image's coordinates. The scanners share their threads.
[[nodiscard]] std::vector<std::vector<Detection>> run_passes(Canvas& canvas, std::span<const Pass> passes,
                                                             const Options& options);

}  // namespace haar::search
