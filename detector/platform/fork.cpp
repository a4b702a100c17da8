#include "detector/platform/fork.hpp"

#include <pthread.h>
#include <sys/single_threaded.h>

#include <atomic>
#include <haardetect/error.hpp>

namespace haar {
namespace {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): they describe the process
std::atomic<bool> had_threads_at_fork = false;
std::atomic<bool> forked = false;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

// A process that never had a second thread, as a daemon at its start, has started neither library.
[[maybe_unused]] const int kRegistered =
    pthread_atfork([] { had_threads_at_fork = __libc_single_threaded == 0; }, nullptr,
                   [] { forked = forked || had_threads_at_fork; });

}  // namespace

bool is_forked_child() { return forked; }

void refuse_gpu_after_fork() {
  if (!is_forked_child()) return;
  throw DeviceError(
      "CUDA cannot be used in a forked child; start processes with 'spawn', or use the cpu backend");
}

}  // namespace haar
