#pragma once

#include <functional>

#include "detector/platform/fork.hpp"

namespace haar {

// A detector's share of oneTBB's workers. Any number of threads may use it at once.
class Threads {
 public:
  // A job uses at most `count` threads, its caller included; 0 is one for each core.
  explicit Threads(int count);
  ~Threads();

  [[nodiscard]] int count() const;

  // Runs `task(0)` to `task(tasks - 1)` in any order, and rethrows an error of theirs. A single task
  // stays on the calling thread, as all do in a forked child.
  void for_each(int tasks, const std::function<void(int)>& task) const;

 private:
  class Arena;
  ParentOwned<Arena> arena_;  // Null for one thread.
};

}  // namespace haar
