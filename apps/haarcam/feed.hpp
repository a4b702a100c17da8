#pragma once

#include <memory>
#include <optional>

#include "apps/haarcam/capture.hpp"

namespace haar::apps {

/// Opens and reads a source on a thread of its own. A live source's new frame replaces one that nobody took,
/// so lag cannot build up; any other waits. No sound is dropped.
class Feed {
 public:
  Feed(const Source& source, const CaptureSettings& settings);
  ~Feed();
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;

  /// Waits only briefly, so that keys and Ctrl-C work while a source stalls, and may give nothing.
  /// Throws what the capture threw, after the frames before it.
  Delivery take();
  /// Drops what is waiting, and goes on at that many seconds from the first frame.
  void seek(double seconds);
  /// Whether the source has ended well, and all has been taken.
  [[nodiscard]] bool ended() const { return ended_; }

 private:
  class Mailbox;
  std::shared_ptr<Mailbox> mailbox_;
  bool ended_ = false;
};

}  // namespace haar::apps
