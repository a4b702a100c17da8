#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <exception>
#include <optional>
#include <thread>

namespace haar::python {

[[noreturn]] inline void park_thread() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

// Lets other Python threads run while it lives. nanobind's own guard aborts the process if the
// interpreter exits meanwhile, as it does under a daemon thread that is still detecting.
class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;

  ~ReleasedGil() { take_back(); }

  // Runs Python's signal handlers, and throws what they raise, as on Ctrl-C. Taking the GIL can mean waiting
  // for it, so most calls do nothing.
  void check_signals() {
    if (Clock::now() - last_check_ < std::chrono::milliseconds(100)) return;
    take_back();
    std::optional<nanobind::python_error> raised;
    if (PyErr_CheckSignals() != 0) raised.emplace();
    state_ = PyEval_SaveThread();
    if (raised) throw std::move(*raised);
    last_check_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  void take_back() const {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      // Python before 3.14 unwinds such a thread. Later ones park it, and so do we.
      park_thread();
    }
  }

  Clock::time_point last_check_ = Clock::now();
  PyThreadState* state_ = PyEval_SaveThread();
};

template <class Work>
auto without_gil(const Work& work) {
  const ReleasedGil released;
  return work();
}

// The reverse, on any thread.
template <class Work>
void with_gil(const Work& work) {
  PyGILState_STATE state{};
  std::exception_ptr error;
  try {
    state = PyGILState_Ensure();
    work();
  } catch (...) {
    // Without a C++ exception, the interpreter is exiting and unwinds this thread.
    error = std::current_exception();
    if (!error) park_thread();
  }
  PyGILState_Release(state);
  if (error) std::rethrow_exception(error);
}

// Like `without_gil`, for work that takes a `Checkpoint`.
template <class Work>
auto interruptibly(const Work& work) {
  ReleasedGil released;
  return work([&] { released.check_signals(); });
}

}  // namespace haar::python
