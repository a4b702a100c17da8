#include "apps/haarcam/feed.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <iterator>
#include <mutex>
#include <thread>
#include <utility>

namespace haar::apps {

class Feed::Mailbox {
 public:
  void fill_from(const Source& source, const CaptureSettings& settings) {
    try {
      Capture capture(source, settings);
      while (put(capture.read(), capture)) {
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      error_ = std::current_exception();
      changed_.notify_all();
    }
  }

  Delivery take(bool& ended) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kLongestWait, [&] { return !waiting_.empty() || is_at_end_ || error_; });
    if (waiting_.empty() && error_) std::rethrow_exception(error_);
    ended = waiting_.empty() && is_at_end_;
    if (waiting_.empty()) return {};
    Delivery delivery = std::move(waiting_.front());
    waiting_.pop_front();
    changed_.notify_all();
    return delivery;
  }

  void seek(double seconds) {
    const std::scoped_lock lock(mutex_);
    waiting_.clear();
    sought_ = seconds;
    is_at_end_ = false;
    changed_.notify_all();
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
  }

 private:
  static constexpr std::chrono::milliseconds kLongestWait{20};
  // The reader and the taker hold one frame each.
  static constexpr std::size_t kMostWaiting = kMostFramesHeld - 2;

  // False once nobody wants more.
  bool put(std::optional<Delivery> delivery, Capture& capture) {
    std::unique_lock lock(mutex_);
    is_at_end_ = !delivery && !sought_;
    if (is_at_end_) changed_.notify_all();
    const auto has_room = [&] { return delivery && (capture.is_live() || waiting_.size() < kMostWaiting); };
    changed_.wait(lock, [&] { return is_closed_ || sought_ || has_room(); });
    if (is_closed_) return false;
    if (const std::optional<double> seconds = std::exchange(sought_, std::nullopt)) {
      lock.unlock();
      capture.seek(*seconds);
      return true;
    }
    if (capture.is_live() && !waiting_.empty()) {
      Delivery& untaken = waiting_.back();
      std::ranges::move(delivery->sound, std::back_inserter(untaken.sound));
      if (delivery->frame) untaken.frame = std::move(delivery->frame);
    } else {
      waiting_.push_back(std::move(*delivery));
    }
    changed_.notify_all();
    return true;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Delivery> waiting_;
  std::optional<double> sought_;
  std::exception_ptr error_;
  bool is_at_end_ = false;
  bool is_closed_ = false;
};

Feed::Feed(const Source& source, const CaptureSettings& settings) : mailbox_(std::make_shared<Mailbox>()) {
  // Detached, as nothing can wake a read from a stalled pipe or camera.
  std::thread(&Mailbox::fill_from, mailbox_, source, settings).detach();
}

Feed::~Feed() { mailbox_->close(); }

Delivery Feed::take() { return mailbox_->take(ended_); }

void Feed::seek(double seconds) { mailbox_->seek(seconds); }

}  // namespace haar::apps
