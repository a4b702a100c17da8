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
  // Not `std::jthread`, which Apple's libc++ lacks.
  ~TaskQueue() {
    std::unique_lock lock(mutex_);
    is_closed_ = true;
    lock.unlock();
    has_task_.notify_one();
    if (thread_.joinable()) thread_.join();
  }

  // A child that lost its threads runs the task at once.
  void add(std::packaged_task<void()> task) {
    if (!try_to_use(Service::threads)) {
      task();
      return;
    }
    const std::scoped_lock lock(mutex_);
    if (!thread_.joinable()) thread_ = std::thread([this] { serve(); });
    tasks_.push_back(std::move(task));
    has_task_.notify_one();
  }

 private:
  void serve() {
    for (std::unique_lock lock(mutex_);; lock.lock()) {
      has_task_.wait(lock, [&] { return !tasks_.empty() || is_closed_; });
      if (tasks_.empty()) return;
      std::packaged_task<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable has_task_;
  std::deque<std::packaged_task<void()>> tasks_;
  bool is_closed_ = false;
  std::thread thread_;
};

}  // namespace haar
