#pragma once

#include <format>
#include <haardetect/detector.hpp>
#include <string>

#include "apps/common/stopwatch.hpp"

namespace haar::apps {

/// The status line. Its figures are means that change twice a second, slowly enough to read.
class Status {
 public:
  void count_frame(double detection_seconds) {
    ++frames_;
    detecting_ += detection_seconds;
    if (!figures_.empty() && period_.seconds() < 0.5) return;
    figures_ =
        std::format("detection {:.1f} ms   {:.0f} fps", 1000 * detecting_ / frames_, frames_ / period_.lap());
    frames_ = 0;
    detecting_ = 0;
  }

  [[nodiscard]] std::string text(Backend backend, std::size_t faces) const {
    return std::format("{}   {}   {} face{}", backend == Backend::cuda ? "GPU" : "CPU", figures_, faces,
                       faces == 1 ? "" : "s");
  }

 private:
  Stopwatch period_;
  int frames_ = 0;
  double detecting_ = 0;
  std::string figures_;
};

}  // namespace haar::apps
