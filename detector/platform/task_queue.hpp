#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "detector/platform/fork.hpp"

namespace haar {

// Runs tasks in turn on one thread, which the first task starts. Any number of threads may add to it.
class TaskQueue {
 public:
  // A child that lost its threads runs the task at once.
  void add(std::packaged_task<void()> task) {
    if (!try_to_use(Service::threads)) {
      task();
      return;
    }
    const std::scoped_lock lock(mutex_);
    if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
    tasks_.push_back(std::move(task));
    has_task_.notify_one();
  }

 private:
  void serve(const std::stop_token& stop) {
    for (std::unique_lock lock(mutex_); has_task_.wait(lock, stop, [&] { return !tasks_.empty(); });
         lock.lock()) {
      std::packaged_task<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any has_task_;
  std::deque<std::packaged_task<void()>> tasks_;
  std::jthread thread_;  // Last, so that it ends first.
};

}  // namespace haar
