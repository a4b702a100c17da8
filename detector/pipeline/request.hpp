#pragma once

#include <vector>

#include "detector/backends/device.hpp"
#include "detector/pipeline/pyramid.hpp"

namespace haar {

// One cascade on one frame: all that comes before and after the scan, for every backend.
struct Request {
  // Takes the frame's hits in any order.
  [[nodiscard]] std::vector<Detection> detections(Hits hits) const;

  Frame frame;
  Options options;  // Checked.
  Size window;
  int cascade = 0;  // Among the dispatcher's.
  // None for a frame smaller than the window, which needs no scan.
  std::vector<kernels::Level> levels = plan_levels(frame.size(), window, options);
};

}  // namespace haar
