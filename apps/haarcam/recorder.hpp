#pragma once

#include <cstdint>
#include <filesystem>
#include <opencv2/videoio.hpp>

#include "apps/common/whole_file.hpp"

namespace haar::apps {

/// Writes a video file, which appears under its name once `finish` has found it complete.
class Recorder {
 public:
  /// The extension chooses the format, and the first frame the size.
  Recorder(const std::filesystem::path& path, double frame_rate);

  /// Throws while there is still room to finish the file, if the disk is about to fill.
  void add(const cv::Mat& image);
  /// Adds a live frame as often as it takes for the video to keep to real time.
  void add_at(const cv::Mat& image, double seconds);
  void finish();

 private:
  std::filesystem::path path_;
  int codec_;
  double frame_rate_;
  DraftFile draft_;
  cv::VideoWriter video_;
  cv::Size size_;
  std::int64_t frames_ = 0;
  std::int64_t frames_left_out_ = 0;
};

/// Saves a PNG file under a new name in the current folder, and gives the name.
std::string save_snapshot(const cv::Mat& image);

}  // namespace haar::apps
