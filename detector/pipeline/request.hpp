#pragma once

#include <haardetect/detector.hpp>
#include <vector>

#include "detector/backends/engine.hpp"

namespace haar {

// One image with its options: all that comes before and after the scan, for every backend.
class Request {
 public:
  // Throws ArgumentError.
  Request(const ImageView& image, const Options& options, Size window);

  // False for an image smaller than the window, which needs no scan.
  [[nodiscard]] bool has_windows() const { return !frame_.levels.empty(); }
  [[nodiscard]] const Frame& frame() const { return frame_; }

  // Takes the frame's hits in any order.
  [[nodiscard]] std::vector<Detection> detections(std::vector<kernels::Hit> hits) const;

 private:
  Options options_;
  Size window_;
  Frame frame_;
};

}  // namespace haar
