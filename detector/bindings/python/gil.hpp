#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

namespace haar::python {

// Lets other Python threads run while it lives. nanobind's own guard aborts the process if the
// interpreter exits meanwhile, as it does under a daemon thread that is still detecting.
class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;

  ~ReleasedGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      // Python before 3.14 unwinds such a thread. Later ones park it, and so do we.
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

template <class Work>
auto without_gil(const Work& work) {
  const ReleasedGil released;
  return work();
}

}  // namespace haar::python
