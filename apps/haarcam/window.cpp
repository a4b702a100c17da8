#include "apps/haarcam/window.hpp"

#include <xcb/xcb.h>

#include <algorithm>
#include <array>
#include <opencv2/highgui.hpp>
#include <utility>

#include "apps/haarcam/images.hpp"
#include "apps/haarcam/overlay.hpp"

namespace haar::apps {
namespace {

constexpr const char* kTitle = "haarcam";
constexpr int kEscape = 27;
// X11's key symbols. GTK puts the state of Shift, Num Lock and so on above their 16 bits.
constexpr int kLeft = 0xFF51;
constexpr int kRight = 0xFF53;
constexpr int kSymbolBits = 0xFFFF;
constexpr double kMessageSeconds = 3;
constexpr std::array<KeyHelp, 7> kKeys = {{{"q, Esc", "quit"},
                                           {"Space", "pause or go on"},
                                           {"Left", "5 seconds back"},
                                           {"Right", "5 seconds on"},
                                           {"s", "save a snapshot"},
                                           {"g", "switch CPU and GPU"},
                                           {"h, ?", "show or hide the keys"}}};

// Wide enough for the status, and small enough for a laptop.
cv::Size shown_size(cv::Size image) { return fitted(image, {std::clamp(image.width, 640, 1280), 800}); }

}  // namespace

bool has_display() {
  int screen = 0;
  xcb_connection_t* display = xcb_connect(nullptr, &screen);
  const bool connected = xcb_connection_has_error(display) == 0;
  xcb_disconnect(display);
  return connected;
}

void Window::show(const cv::Mat& image, std::string status) {
  image_ = resized(image, shown_size(image.size()));
  status_ = std::move(status);
  redraw();
}

void Window::announce(std::string message) {
  message_ = std::move(message);
  message_age_.lap();
  redraw();
}

void Window::set_paused(bool paused) {
  paused_ = paused;
  redraw();
}

Command Window::wait(double seconds) {
  if (!open_) return Command::none;
  if (!message_.empty() && message_age_.seconds() > kMessageSeconds) announce("");
  const int key = cv::waitKeyEx(std::max(1, static_cast<int>(seconds * 1000))) & kSymbolBits;
  if (is_closed()) return Command::quit;
  switch (key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key) {
    case 'q':
    case kEscape:
      return Command::quit;
    case ' ':
      return Command::pause;
    case kLeft:
      return Command::back;
    case kRight:
      return Command::forward;
    case 's':
      return Command::snapshot;
    case 'g':
      return Command::switch_backend;
    case 'h':
    case '?':
      showing_keys_ = !showing_keys_;
      redraw();
      return Command::none;
    default:
      return Command::none;
  }
}

void Window::redraw() {
  cv::Mat view =
      with_status_bar(image_, message_.empty() ? status_ : message_, paused_ ? "paused" : "h: keys");
  if (showing_keys_) draw_keys(view, kKeys);
  if (!std::exchange(open_, true)) {
    cv::namedWindow(kTitle, cv::WINDOW_NORMAL | cv::WINDOW_KEEPRATIO | cv::WINDOW_GUI_NORMAL);
    cv::resizeWindow(kTitle, view.size());
    tells_visibility_ = cv::getWindowProperty(kTitle, cv::WND_PROP_VISIBLE) >= 0;
  }
  // Showing a picture would open a closed window again.
  if (!is_closed()) cv::imshow(kTitle, view);
}

// With GTK, OpenCV never tells whether a window is visible, but a closed one loses its other properties.
bool Window::is_closed() const try {
  return tells_visibility_ ? cv::getWindowProperty(kTitle, cv::WND_PROP_VISIBLE) < 1
                           : cv::getWindowProperty(kTitle, cv::WND_PROP_AUTOSIZE) < 0;
} catch (const cv::Exception&) {
  return true;
}

}  // namespace haar::apps
