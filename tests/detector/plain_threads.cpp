// Stands in for detector/platform/threads.cpp under ThreadSanitizer, which cannot see how the system's oneTBB
// synchronises and would report every task.
#include <atomic>
#include <future>
#include <vector>

#include "detector/platform/threads.hpp"

namespace haar {

class Threads::Arena {};

Threads::Threads(int count) : count_(count == 1 ? 1 : 3) {}

Threads::~Threads() = default;

void Threads::for_each(int tasks, const std::function<void(int)>& task) const {
  std::atomic<int> next = 0;
  const auto work = [&] {
    // Relaxed, so that taking a task does not hide a race with the one before.
    for (int i = 0; (i = next.fetch_add(1, std::memory_order_relaxed)) < tasks;) task(i);
  };
  std::vector<std::future<void>> helpers(count() - 1);
  for (std::future<void>& helper : helpers) helper = std::async(std::launch::async, work);
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace haar
