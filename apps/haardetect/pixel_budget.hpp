#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace haar::apps {

/// Bounds the pixels that all threads together hold decoded. An image larger than that runs alone.
class PixelBudget {
 public:
  /// Waits for its part of the budget, and holds it while it lives.
  class Share {
   public:
    Share(PixelBudget& budget, std::int64_t pixels) : budget_(&budget), pixels_(pixels) {
      std::unique_lock lock(budget.mutex_);
      budget.freed_.wait(lock, [&] { return budget.held_ == 0 || budget.held_ + pixels <= kPixels; });
      budget.held_ += pixels;
    }
    ~Share() {
      const std::scoped_lock lock(budget_->mutex_);
      budget_->held_ -= pixels_;
      budget_->freed_.notify_all();
    }
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;

   private:
    PixelBudget* budget_;
    std::int64_t pixels_;
  };

 private:
  static constexpr std::int64_t kPixels = 250'000'000;

  std::mutex mutex_;
  std::condition_variable freed_;
  std::int64_t held_ = 0;
};

}  // namespace haar::apps
