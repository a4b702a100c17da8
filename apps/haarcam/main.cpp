// haarcam: finds and follows faces in a camera's picture, a video or a stream.

#include <cstdlib>
#include <exception>
#include <filesystem>
#include <opencv2/core/utils/logger.hpp>
#include <optional>

#include "apps/common/console.hpp"
#include "apps/common/finder.hpp"
#include "apps/common/interrupt.hpp"
#include "apps/common/records.hpp"
#include "apps/haarcam/command.hpp"
#include "apps/haarcam/feed.hpp"
#include "apps/haarcam/images.hpp"
#include "apps/haarcam/overlay.hpp"
#include "apps/haarcam/recorder.hpp"
#include "apps/haarcam/status.hpp"
#include "apps/haarcam/tracker.hpp"
#include "apps/haarcam/window.hpp"

namespace haar::apps {
namespace {

// The longest wait for a key, in seconds, so that Ctrl-C is noticed.
constexpr double kLongestWait = 0.05;

class CameraRun {
 public:
  CameraRun(const CameraCommand& command, Finder finder, const Capture& capture)
      : command_(command), finder_(std::move(finder)), live_(capture.is_live()), feed_(capture) {
    if (!command.output.empty()) recorder_.emplace(command.output, capture.frame_rate());
    if (command.no_window) return;
    if (has_display()) {
      window_.emplace();
    } else {
      tell("there is no display; going on without a window");
    }
  }

  int run() {
    int status = 0;
    try {
      while (!quit_ && !feed_.ended() && frames_ != command_.max_frames && !interrupted()) step();
    } catch (const std::exception& error) {
      tell(cause_of(error));
      status = kExitFailure;
    }
    if (recorder_) recorder_->finish();
    if (status == 0) {
      tell(fmt::format("frames {}, faces {}, backend {}", frames_, tracker_.faces_seen(),
                       to_string(finder_.backend())));
    }
    return status;
  }

 private:
  void step() {
    const double wait =
        paused_ ? kLongestWait : std::min(next_frame_after_ - since_frame_.seconds(), kLongestWait);
    if (window_) obey(window_->wait(wait));
    if (quit_ || paused_ || since_frame_.seconds() < next_frame_after_) return;
    if (std::optional<Frame> frame = feed_.take()) process(*frame);
  }

  void process(Frame& frame) {
    since_frame_.lap();
    const Stopwatch detecting;
    const std::vector<Finding> detections = finder_.find(picture_of(frame.image));
    status_.count_frame(detecting.seconds());
    const std::vector<std::optional<int>> ids = tracker_.update(detections, frame.seconds);
    ++frames_;
    if (command_.json) print(frame_line(frame.number, frame.seconds, detections, ids, command_.search));

    const std::vector<Face> faces = tracker_.visible();
    if (window_ || recorder_) draw_faces(frame.image, faces);
    if (window_) {
      window_->show(frame.image, status_.text(finder_.backend(), faces.size()));
      // A file plays no faster than it was filmed.
      if (!live_) next_frame_after_ = frame.seconds - latest_.seconds;
    }
    if (recorder_ && live_) recorder_->add_at(frame.image, frame.seconds);
    if (recorder_ && !live_) recorder_->add(frame.image);
    latest_ = frame;
  }

  // A key that fails does not end the run.
  void obey(Command command) {
    try {
      if (command == Command::quit) quit_ = true;
      if (command == Command::pause) window_->set_paused(paused_ = !paused_);
      if (command == Command::snapshot) announce("saved " + save_snapshot(latest_.image));
      if (command == Command::switch_backend) {
        finder_ = finder_.on(finder_.backend() == Backend::cuda ? Backend::cpu : Backend::cuda);
        announce(fmt::format("switched to {}", to_string(finder_.backend())));
      }
    } catch (const std::exception& error) {
      announce(cause_of(error));
    }
  }

  void announce(const std::string& message) {
    window_->announce(message);
    tell(message);
  }

  CameraCommand command_;
  Finder finder_;
  bool live_;
  Feed feed_;
  std::optional<Recorder> recorder_;
  std::optional<Window> window_;
  Tracker tracker_;
  Status status_;
  Frame latest_;
  Stopwatch since_frame_;
  double next_frame_after_ = 0;
  std::int64_t frames_ = 0;
  bool paused_ = false;
  bool quit_ = false;
};

int run(const CameraCommand& command) {
  // We name the causes ourselves. Whoever sets these variables gets OpenCV's and FFmpeg's messages too.
  setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 0);
  if (!std::getenv("OPENCV_LOG_LEVEL")) cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);

  if (std::error_code ignored; std::filesystem::equivalent(command.source, command.output, ignored)) {
    throw WriteFailure(command.output, "it is the input");
  }
  Finder finder(command.search);
  return CameraRun(command, std::move(finder), Capture(command.source, command.size)).run();
}

}  // namespace
}  // namespace haar::apps

int main(int argc, char** argv) {
  haar::apps::run_program([&] {
    const auto command = haar::apps::parse_camera_command(argc, argv);
    return command ? haar::apps::run(*command) : 0;
  });
}
