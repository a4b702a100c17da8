#include "detector/platform/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <map>
#include <utility>

#include "detector/platform/cpu_quota.hpp"

namespace haar {

// oneTBB frees an arena only when a worker next visits it, so on a busy machine those of short-lived
// detectors would pile up. This borrows one for its lifetime and then keeps it for the next detector.
class Threads::Arena {
 public:
  explicit Arena(int count) {
    const std::scoped_lock lock(spares().mutex);
    if (!spares().by_count.contains(count)) spares().by_count.emplace(count, count);
    borrowed_ = spares().by_count.extract(count);
    get().initialize();  // Left to the first use, a failure here would make every later use hang.
  }

  ~Arena() {
    const std::scoped_lock lock(spares().mutex);
    spares().by_count.insert(std::move(borrowed_));
  }

  [[nodiscard]] tbb::task_arena& get() const { return borrowed_.mapped(); }

 private:
  struct Spares {
    std::mutex mutex;
    std::multimap<int, tbb::task_arena> by_count;
  };

  static Spares& spares() {
    // NOLINTNEXTLINE(*-non-const-global-variables): never destroyed, as detectors may end at exit
    static Spares& all = *new Spares;
    return all;
  }

  decltype(Spares::by_count)::node_type borrowed_;
};

Threads::Threads(int count) {
  if (count == 1 || is_lost(Service::threads)) return;
  // oneTBB prints a warning when asked for more. It counts the affinity mask, but no quota.
  const auto most =
      static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  count_ = std::min(count == 0 ? cpu_quota() : count, most);
}

Threads::~Threads() = default;

void Threads::for_each(int tasks, const std::function<void(int)>& task) const {
  if (tasks <= 1 || count_ == 1 || !try_to_use(Service::threads)) {
    for (int i = 0; i < tasks; ++i) task(i);
    return;
  }
  if (const std::scoped_lock lock(mutex_); !arena_) arena_.reset(new Arena(count_));
  arena_->get().execute([&] {
    // Isolated, so that a caller's own cancelled oneTBB work cannot drop tasks silently.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(0, tasks, task, tbb::simple_partitioner(), context);
  });
}

}  // namespace haar
