#pragma once

#include <memory>
#include <optional>

#include "apps/haarcam/capture.hpp"

namespace haar::apps {

/// Reads a capture on a thread of its own. A live source's new frame replaces one that nobody took, so lag
/// cannot build up; a file waits.
class Feed {
 public:
  explicit Feed(const Capture& capture);
  ~Feed();
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;

  /// Waits only briefly, so that keys work while a source stalls. Throws what the capture threw.
  std::optional<Frame> take();
  /// Whether a file's last frame has been taken.
  [[nodiscard]] bool ended() const { return ended_; }

 private:
  struct Mailbox;
  std::shared_ptr<Mailbox> mailbox_;
  bool ended_ = false;
};

}  // namespace haar::apps
