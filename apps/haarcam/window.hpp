#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <string>

#include "apps/common/stopwatch.hpp"

namespace haar::apps {

/// Whether a window can open. OpenCV would abort the program where none can.
bool has_display();

enum class Command : std::uint8_t { none, quit, pause, back, forward, snapshot, switch_backend };

/// The picture with its status bar, and the keyboard. It opens with the first picture.
class Window {
 public:
  void show(const cv::Mat& image, std::string status);
  /// Shows a message in place of the status for a few seconds.
  void announce(std::string message);
  void set_paused(bool paused);

  /// Waits for a key, at most that long. Closing the window is `quit`.
  Command wait(double seconds);

 private:
  void redraw();
  [[nodiscard]] bool is_closed() const;

  cv::Mat image_;
  std::string status_;
  std::string message_;
  Stopwatch message_age_;
  bool open_ = false;
  bool tells_visibility_ = false;
  bool paused_ = false;
  bool showing_keys_ = false;
};

}  // namespace haar::apps
