#include "detector/platform/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <map>

#include "detector/platform/cpu_quota.hpp"
#include "detector/platform/pool.hpp"

namespace haar {

class Threads::Arena : public tbb::task_arena {
 public:
  // Left to the first use, a failure to initialize would make every later use hang.
  explicit Arena(int count) : task_arena(count) { initialize(); }

  // oneTBB frees an arena only when a worker next visits it, so on a busy machine those of short-lived
  // detectors would pile up. The spares are never destroyed, as detectors may end at exit.
  static Pool<Arena>& spares(int count) {
    static std::mutex mutex;
    static auto& by_count = *new std::map<int, Pool<Arena>>;  // NOLINT(*-non-const-global-variables)
    const std::scoped_lock lock(mutex);
    return by_count[count];
  }
};

Threads::Threads(int count) {
  if (count == 1 || is_lost(Service::threads)) return;
  // oneTBB prints a warning when asked for more. It counts the affinity mask, but no quota.
  const auto most =
      static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  count_ = std::min(count == 0 ? cpu_quota() : count, most);
}

Threads::~Threads() {
  if (arena_ && !is_lost(Service::threads))
    Arena::spares(count_).give_back(std::unique_ptr<Arena>(arena_.release()));
}

void Threads::for_each(int tasks, const std::function<void(int)>& task) const {
  if (tasks <= 1 || count_ == 1 || !try_to_use(Service::threads)) {
    for (int i = 0; i < tasks; ++i) task(i);
    return;
  }
  if (const std::scoped_lock lock(mutex_); !arena_)
    arena_.reset(Arena::spares(count_).borrow(count_).release());
  arena_->execute([&] {
    // Isolated, so that a caller's own cancelled oneTBB work cannot drop tasks silently.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(0, tasks, task, tbb::simple_partitioner(), context);
  });
}

}  // namespace haar
