#pragma once

#include <cstdint>
#include <haardetect/geometry.hpp>
#include <opencv2/core/mat.hpp>
#include <opencv2/videoio.hpp>
#include <optional>
#include <string>

#include "apps/common/stopwatch.hpp"

namespace haar::apps {

struct Frame {
  cv::Mat image;            ///< BGR.
  std::int64_t number = 0;  ///< Counts from 0 all that the source gave, dropped frames included.
  double seconds = 0;       ///< Since the first frame: a file's time stamp, or else the time of arrival.
};

/// An open camera, video file or stream. Errors are `Failure`s that name it.
class Capture {
 public:
  /// With `size`, frames are the largest of their shape that fit it.
  Capture(const std::string& source, std::optional<Size> size);

  /// Waits for the next frame. Gives nothing at the end of a file; a live source has no end, and throws.
  std::optional<Frame> read();

  /// Whether frames come at their own pace, as opposed to waiting for their reader.
  [[nodiscard]] bool is_live() const { return live_; }
  [[nodiscard]] double frame_rate() const { return frame_rate_; }

 private:
  void open_camera(const std::string& device);
  void open_video(const std::string& source);
  [[nodiscard]] double time_of_frame();
  void check_end() const;

  cv::VideoCapture video_;
  std::string name_;
  std::optional<Size> size_;
  bool camera_ = false;
  bool live_ = true;
  bool upside_down_ = false;
  double frame_rate_ = 30;
  std::int64_t frames_ = 0;
  double seconds_ = 0;
  Stopwatch since_first_frame_;
};

}  // namespace haar::apps
