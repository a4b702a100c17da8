#include "detector/platform/fork.hpp"

#include <oneapi/tbb/task_arena.h>
#ifndef _WIN32
#include <pthread.h>
#endif

#include <array>
#include <atomic>
#include <haardetect/error.hpp>

namespace haar {
namespace {

struct State {
  std::atomic<bool> is_used = false;
  bool is_lost = false;
};

State& state_of(Service service) {
  static constinit std::array<State, 2> states;
  return states.at(static_cast<std::size_t>(service));
}

int& forks() {
  static constinit int count = 0;
  return count;
}

#ifndef _WIN32  // Which cannot fork.
// Another library, as OpenCV, may share our oneTBB. CUDA reports by itself that another has used it.
void enter_child() {
  ++forks();
  const bool forker_used_tbb =
      tbb::this_task_arena::current_thread_index() != tbb::task_arena::not_initialized;
  state_of(Service::threads).is_lost |= state_of(Service::threads).is_used || forker_used_tbb;
  state_of(Service::cuda).is_lost = state_of(Service::cuda).is_used;
}

[[maybe_unused]] const int kRegistered = pthread_atfork(nullptr, nullptr, enter_child);
#endif

}  // namespace

int fork_depth() { return forks(); }

bool is_lost(Service service) { return state_of(service).is_lost; }

bool try_to_use(Service service) {
  if (!state_of(service).is_used) state_of(service).is_used = true;
  return !is_lost(service);
}

void require_cuda() {
  if (try_to_use(Service::cuda)) return;
  throw DeviceError(
      "CUDA cannot be used in a child forked after its start; start processes with 'spawn', or use the cpu "
      "backend");
}

}  // namespace haar
