#include "apps/labels/entry.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>

namespace haar::apps {
namespace {

template <class Use>
auto with_file(const Annotation& annotation, Use use) try {
  ImageFile file(annotation.image);
  return use(file);
} catch (const Failure& failure) {
  throw Failure("{}{}{}: {}", annotation.place, annotation.place.empty() ? "" : ": ", annotation.image,
                failure.what());
}

}  // namespace

Photo open_photo(const Entry& entry) {
  if (entry.held.memory) return entry.held;
  return with_file(entry.annotation, [](ImageFile& file) { return file.decode(); });
}

SearchedPixels open_for(const Finder& finder, const Entry& entry) {
  if (entry.held.memory) return SearchedPixels::all_of(entry.held);
  return with_file(entry.annotation, [&](const ImageFile& file) { return file.decode_for(finder); });
}

void check_header(const Entry& entry) {
  if (!entry.held.memory) with_file(entry.annotation, [](const ImageFile&) {});
}

void for_each_index(std::size_t count, int threads, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t failed_at = count;
  std::exception_ptr failure;
  // Indices are handed out in order, so all those below a failed one have been started.
  const auto take_turns = [&](int /*thread*/) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < failed_at) failure = std::current_exception();
        failed_at = std::min(failed_at, index);
      }
    }
  };
  tbb::task_arena(threads).execute([&] { tbb::parallel_for(0, threads, take_turns); });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace haar::apps
