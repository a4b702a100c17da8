// A child forked from a process with threads inherits oneTBB's and CUDA's state without the threads
// that serve it, and hangs if it touches either.
#pragma once

#include <memory>

namespace haar {

[[nodiscard]] bool is_forked_child();
// Throws DeviceError in such a child.
void refuse_gpu_after_fork();

struct DeleteUnlessForked {
  template <class Object>
  void operator()(Object* object) const {
    if (!is_forked_child()) std::default_delete<Object>()(object);
  }
};

// Owns something that a forked child must abandon, not destroy.
template <class Object>
using ParentOwned = std::unique_ptr<Object, DeleteUnlessForked>;

}  // namespace haar
