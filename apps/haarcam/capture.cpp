#include "apps/haarcam/capture.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "apps/common/console.hpp"
#include "apps/haarcam/images.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

constexpr int kPatienceMs = 10'000;

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

Capture::Capture(const std::string& source, std::optional<Size> size)
    : name_(is_number(source) ? "camera " + source : source), size_(size) {
  std::error_code ignored;
  camera_ = is_number(source) || fs::is_character_file(source, ignored);
  if (camera_) {
    open_camera(is_number(source) ? "/dev/video" + source : source);
  } else {
    open_video(source);
  }
  // A source that does not know its rate gives 0, or the rate of its clock.
  if (const double rate = video_.get(cv::CAP_PROP_FPS); rate > 0 && rate < 1000) frame_rate_ = rate;
}

void Capture::open_camera(const std::string& device) {
  if (access(device.c_str(), F_OK) != 0) {
    throw Failure("{}: there is no {}; plug in a camera, or name another or a video file", name_, device);
  }
  if (access(device.c_str(), R_OK | W_OK) != 0) {
    throw Failure("{}: no permission to use {}; it usually needs the group 'video'", name_, device);
  }
  if (!video_.open(device, cv::CAP_V4L2)) {
    throw Failure("{}: another program is using it, or it is not a camera", name_);
  }
  if (size_) {
    // USB has no room for large frames at the full rate unless they are compressed.
    video_.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
    video_.set(cv::CAP_PROP_FRAME_WIDTH, size_->width);
    video_.set(cv::CAP_PROP_FRAME_HEIGHT, size_->height);
  }
}

void Capture::open_video(const std::string& source) {
  const bool is_address = source.find("://") != std::string::npos;
  if (!is_address && access(source.c_str(), R_OK) != 0) throw Failure("{}: {}", name_, system_cause());
  // FFmpeg would take the start of a name like 12:30.mp4 for a protocol.
  if (!video_.open(
          is_address ? source : fs::absolute(source).string(), cv::CAP_FFMPEG,
          {cv::CAP_PROP_OPEN_TIMEOUT_MSEC, kPatienceMs, cv::CAP_PROP_READ_TIMEOUT_MSEC, kPatienceMs})) {
    throw Failure("{}: {}", name_,
                  is_address ? "no video comes from this address" : "not a video, or a damaged one");
  }
  live_ = is_address ? video_.get(cv::CAP_PROP_FRAME_COUNT) <= 0 : !fs::is_regular_file(source);
  // OpenCV 4.6 turns a phone's portrait video the wrong way.
  const auto degrees = static_cast<int>(video_.get(cv::CAP_PROP_ORIENTATION_META));
  upside_down_ = std::string_view(CV_VERSION).starts_with("4.6.") && degrees % 180 != 0;
}

std::optional<Frame> Capture::read() {
  cv::Mat image;
  if (!video_.read(image)) {
    check_end();
    return std::nullopt;
  }
  seconds_ = time_of_frame();
  if (upside_down_) cv::rotate(image, image, cv::ROTATE_180);
  if (size_) image = resized(image, fitted(image.size(), {size_->width, size_->height}));
  return Frame{image, frames_++, seconds_};
}

double Capture::time_of_frame() {
  if (frames_ == 0) {
    since_first_frame_.lap();
    return 0;
  }
  if (live_) return since_first_frame_.seconds();
  // OpenCV has no time stamp for the last few frames of most files.
  const double stamp = video_.get(cv::CAP_PROP_POS_MSEC) / 1000;
  return stamp > seconds_ ? stamp : seconds_ + 1 / frame_rate_;
}

void Capture::check_end() const {
  if (frames_ == 0) {
    throw Failure("{}: {}", name_,
                  camera_ ? "it gives no picture; another program may be using it" : "it has no frames");
  }
  if (live_) {
    throw Failure("{}: {} after {} frames", name_,
                  camera_ ? "it was unplugged or failed" : "the stream broke off", frames_);
  }
  // No error, as the count may be an estimate: sound that outlasts the picture raises it, for one.
  const double expected = video_.get(cv::CAP_PROP_FRAME_COUNT);
  const double seen = std::max(static_cast<double>(frames_), seconds_ * frame_rate_);
  if (seen < 0.9 * expected - 2) {
    tell(fmt::format("{}: it may be cut short, as it ended after {} of about {:.0f} frames", name_, frames_,
                     expected));
  }
}

}  // namespace haar::apps
