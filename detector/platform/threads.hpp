#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <mutex>

#include "detector/platform/fork.hpp"

namespace haar {

// A detector's share of oneTBB's workers. Any number of threads may use it at once.
class Threads {
 public:
  // A call uses at most `count` threads, its caller included; 0 is one for each core that the process may
  // use.
  explicit Threads(int count);
  ~Threads();

  [[nodiscard]] int count() const { return is_lost(Service::threads) ? 1 : count_; }

  // Runs `task(0)` to `task(tasks - 1)` in any order, and rethrows an error of theirs. A single task
  // stays on the calling thread.
  void for_each(int tasks, const std::function<void(int)>& task) const;

  // Cuts the rows from `top` up to `bottom` into at most so many even parts, for `task(top, bottom)`.
  void share_rows(int top, int bottom, int tasks, const auto& task) const {
    tasks = std::min(tasks, bottom - top);
    const auto row = [&](int part) {
      return top + static_cast<int>(std::int64_t{bottom - top} * part / tasks);
    };
    for_each(tasks, [&](int part) { task(row(part), row(part + 1)); });
  }

 private:
  class Arena;

  int count_ = 1;
  mutable std::mutex mutex_;
  mutable ParentOwned<Arena, Service::threads>
      arena_;  // Made on first use, so that a fork before it loses nothing.
};

}  // namespace haar
