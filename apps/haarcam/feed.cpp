#include "apps/haarcam/feed.hpp"

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

namespace haar::apps {

struct Feed::Mailbox {
  std::mutex mutex;
  std::condition_variable changed;
  std::optional<Frame> frame;
  std::exception_ptr error;
  bool closed = false;  // By either side.

  void fill_from(Capture& capture) {
    std::exception_ptr failure;
    try {
      while (std::optional<Frame> next = capture.read()) {
        std::unique_lock lock(mutex);
        changed.wait(lock, [&] { return closed || !frame || capture.is_live(); });
        if (closed) return;
        frame = std::move(next);
        changed.notify_all();
      }
    } catch (...) {
      failure = std::current_exception();
    }
    close(failure);
  }

  void close(const std::exception_ptr& cause) {
    const std::scoped_lock lock(mutex);
    error = cause;
    closed = true;
    changed.notify_all();
  }
};

Feed::Feed(const Capture& capture) : mailbox_(std::make_shared<Mailbox>()) {
  // Detached, as nothing can wake a read from a stalled source.
  std::thread([mailbox = mailbox_, source = capture]() mutable { mailbox->fill_from(source); }).detach();
}

Feed::~Feed() { mailbox_->close(nullptr); }

std::optional<Frame> Feed::take() {
  Mailbox& box = *mailbox_;
  std::unique_lock lock(box.mutex);
  box.changed.wait_for(lock, std::chrono::milliseconds(20), [&] { return box.frame || box.closed; });
  if (!box.frame && box.error) std::rethrow_exception(box.error);
  ended_ = !box.frame && box.closed;
  box.changed.notify_all();
  return std::exchange(box.frame, std::nullopt);
}

}  // namespace haar::apps
