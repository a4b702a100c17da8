// A forked child inherits the state of oneTBB and CUDA without the threads that serve it, and hangs if it
// touches either. So it loses each service that its parent had used, and keeps the other.
#pragma once

#include <memory>

namespace haar {

enum class Service { threads, cuda };

// It is higher in a forked child than in its parent.
[[nodiscard]] int fork_depth();

[[nodiscard]] bool is_lost(Service service);
// Comes before each use. False if the service is lost.
[[nodiscard]] bool try_to_use(Service service);
// The same for CUDA, with a DeviceError.
void require_cuda();

template <Service kService>
struct DeleteUnlessLost {
  template <class Object>
  void operator()(Object* object) const {
    if (!is_lost(kService)) std::default_delete<Object>()(object);
  }
};

// Owns something that a child which lost the service must abandon, not destroy.
template <class Object, Service kService>
using ParentOwned = std::unique_ptr<Object, DeleteUnlessLost<kService>>;

}  // namespace haar
