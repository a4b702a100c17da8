#include "apps/haarcam/viewer.hpp"

#include <algorithm>
#include <exception>
#include <format>
#include <optional>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/haarcam/status.hpp"
#include "apps/haarcam/window.hpp"

namespace haar::apps {
namespace {

// The longest wait for a key, in seconds, so that Ctrl-C is noticed.
constexpr double kLongestWait = 0.05;
constexpr double kSeekSeconds = 5;

class Viewer {
 public:
  explicit Viewer(Follower& follower) : follower_(&follower) {}

  void run() {
    while (!quit_ && !follower_->is_done()) {
      if (!next_ && wants_frame()) next_ = follower_->take();
      if (next_ && wants_frame() && seconds_until_due() <= 0) show_next();
      const double wait = !wants_frame() ? kLongestWait : next_ ? seconds_until_due() : 0;
      obey(window_.wait(std::min(wait, kLongestWait)));
    }
  }

 private:
  // A seek shows where it has landed, even in a pause.
  [[nodiscard]] bool wants_frame() const { return !paused_ || has_sought_; }

  // Only a live source sets its own pace. Any other plays no faster than it was filmed.
  [[nodiscard]] double seconds_until_due() const {
    return has_sought_ || next_->source->is_live ? 0 : next_->seconds - position_ - since_shown_.seconds();
  }

  void show_next() {
    since_shown_.lap();
    Frame frame = *std::exchange(next_, std::nullopt);
    const Outcome outcome = follower_->process(frame, true);
    status_.count_frame(outcome.search_seconds);
    shown_ = outcome.marked;
    position_ = frame.seconds;
    has_sought_ = false;
    window_.show(shown_, status_.text(follower_->backend(), outcome.faces));
  }

  // A key that fails does not end the run.
  void obey(Command command) {
    try {
      if (command == Command::quit) quit_ = true;
      if (command == Command::pause) window_.set_paused(paused_ = !paused_);
      if (command == Command::back) seek(position_ - kSeekSeconds);
      if (command == Command::forward) seek(position_ + kSeekSeconds);
      if (command == Command::snapshot) announce("saved " + save_snapshot(shown_));
      if (command == Command::switch_backend) {
        follower_->switch_backend();
        announce(std::format("switched to {}", to_string(follower_->backend())));
      }
    } catch (const std::exception& error) {
      announce(cause_of(error));
    }
  }

  void seek(double seconds) {
    follower_->seek(seconds);
    position_ = std::max(0.0, seconds);
    next_.reset();
    has_sought_ = true;
  }

  void announce(const std::string& message) {
    window_.announce(message);
    tell(message);
  }

  Follower* follower_;
  Window window_;
  Status status_;
  std::optional<Frame> next_;
  cv::Mat shown_;
  double position_ = 0;
  Stopwatch since_shown_;
  bool has_sought_ = false;
  bool paused_ = false;
  bool quit_ = false;
};

}  // namespace

void show(Follower& follower) { Viewer(follower).run(); }

}  // namespace haar::apps
