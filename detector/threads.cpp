#include "detector/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace haar {

class Threads::Arena : public tbb::task_arena {
 public:
  using task_arena::task_arena;
};

Threads::Threads(int count) {
  if (count == 1 || is_forked_child()) return;
  // oneTBB prints a warning when asked for more.
  const auto most =
      static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  count = count == 0 ? most : std::min(count, most);
  if (count > 1) arena_ = ParentOwned<Arena>(new Arena(count));
}

Threads::~Threads() = default;

int Threads::count() const { return arena_ && !is_forked_child() ? arena_->max_concurrency() : 1; }

void Threads::for_each(int tasks, const std::function<void(int)>& task) const {
  if (tasks <= 1 || count() == 1) {
    for (int i = 0; i < tasks; ++i) task(i);
    return;
  }
  arena_->execute([&] {
    // Isolated, so that a caller's own cancelled oneTBB work cannot drop tasks silently.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(0, tasks, task, tbb::simple_partitioner(), context);
  });
}

}  // namespace haar
