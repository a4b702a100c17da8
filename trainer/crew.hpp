#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <thread>

#include "detector/platform/threads.hpp"
#include "kernels/rounding.hpp"

namespace haar::trainer {

struct Stopped : std::exception {};

// The training's threads. Its loops throw `Stopped` once the caller has asked for that.
class Crew {
 public:
  Crew(const Threads& threads, std::function<bool()> should_stop)
      : threads_(&threads), should_stop_(std::move(should_stop)) {}

  [[nodiscard]] int count() const { return threads_->count(); }

  void for_each(int tasks, const std::function<void(int)>& task) const {
    stop_if_asked();
    threads_->for_each(tasks, [&](int index) {
      stop_if_asked();
      task(index);
    });
  }

  // Calls `task(chunk, first, end)` for consecutive ranges of `size` items.
  void for_chunks(int items, int size, const std::function<void(int, int, int)>& task) const {
    for_each(divide_up(items, size),
             [&](int chunk) { task(chunk, chunk * size, std::min(items, (chunk + 1) * size)); });
  }

 private:
  void stop_if_asked() const {
    if (should_stop_ && std::this_thread::get_id() == caller_ && should_stop_()) is_stopped_ = true;
    if (is_stopped_) throw Stopped();
  }

  const Threads* threads_;
  std::function<bool()> should_stop_;
  std::thread::id caller_ = std::this_thread::get_id();
  mutable std::atomic<bool> is_stopped_ = false;
};

}  // namespace haar::trainer
