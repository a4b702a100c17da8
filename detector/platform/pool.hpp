#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace haar {

// Keeps objects that are slow to make. Threads meet only to borrow and return one.
template <class Object>
class Pool {
 public:
  Pool() { idle_.reserve(kMostIdle); }

  [[nodiscard]] std::unique_ptr<Object> borrow(const auto&... arguments) {
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      std::unique_ptr<Object> object = std::move(idle_.back());
      idle_.pop_back();
      return object;
    }
    ++made_;
    return std::make_unique<Object>(arguments...);
  }

  void give_back(std::unique_ptr<Object> object) {
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < kMostIdle) idle_.push_back(std::move(object));
  }

  [[nodiscard]] int made() const { return made_; }

 private:
  static constexpr std::size_t kMostIdle = 64;  // What a burst of work took beyond these is released.

  std::mutex mutex_;
  std::vector<std::unique_ptr<Object>> idle_;
  std::atomic<int> made_ = 0;
};

}  // namespace haar
