#include "apps/haardetect/in_order.hpp"

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "apps/common/interrupt.hpp"

namespace haar::apps {

void work_in_order(std::size_t count, int threads, const std::function<Report(std::size_t)>& work) {
  // Waiting reports are small, so the other threads may run far ahead of one large photo.
  constexpr std::size_t kItemsPerThread = 64;
  using Mode = tbb::filter_mode;

  std::size_t next = 0;
  const auto take = [&](tbb::flow_control& flow) {
    if (next == count || interrupted()) flow.stop();
    return next++;
  };
  tbb::task_arena(threads).execute([&] {
    tbb::parallel_pipeline(
        kItemsPerThread * threads,
        tbb::make_filter<void, std::size_t>(Mode::serial_in_order, take) &
            tbb::make_filter<std::size_t, Report>(Mode::parallel, work) &
            tbb::make_filter<Report, void>(Mode::serial_in_order, [](const Report& report) { report(); }));
  });
}

}  // namespace haar::apps
