// What the machine's GPUs are, and which holds an address.
#include <haardetect/detector.hpp>

#include "detector/backends/cuda/runtime.hpp"
#include "detector/backends/device.hpp"

namespace haar {

int gpu_holding(const void* address) {
  require_cuda();
  const cudaPointerAttributes attributes = gpu::attributes_of(address);
  if (attributes.type == cudaMemoryTypeUnregistered) {
    throw ArgumentError("image memory is said to be on a GPU, but its data is not a CUDA address");
  }
  // Managed and pinned memory serves every context, as does that of a pool, which has none.
  if (attributes.type != cudaMemoryTypeDevice) return attributes.device;
  static const auto get_attribute =
      gpu::driver_function<decltype(cuPointerGetAttribute)>("cuPointerGetAttribute");
  const gpu::CurrentDevice current(attributes.device);
  CUcontext owner = nullptr;
  get_attribute(static_cast<void*>(&owner), CU_POINTER_ATTRIBUTE_CONTEXT,
                reinterpret_cast<CUdeviceptr>(address));
  if (owner != nullptr && owner != gpu::current_context()) {
    throw ArgumentError(
        "image memory belongs to a CUDA context that is not the GPU's primary one; allocate it in that one, "
        "which cuDevicePrimaryCtxRetain gives");
  }
  return attributes.device;
}

std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t bytes) {
  require_cuda();
  const std::shared_ptr<gpu::PinnedMemory> owner(new gpu::PinnedMemory(gpu::allocate_pinned_memory(bytes)),
                                                 DeleteUnlessLost<Service::cuda>());
  return {owner, static_cast<std::uint8_t*>(owner->get())};
}

std::string cuda_status() {
  int count = 0;
  const cudaError_t status =
      try_to_use(Service::cuda) ? cudaGetDeviceCount(&count) : cudaErrorInitializationError;
  return status == cudaSuccess ? "ready" : gpu::explain(status);
}

std::vector<std::string> cuda_devices() {
  int count = 0;
  if (!try_to_use(Service::cuda) || cudaGetDeviceCount(&count) != cudaSuccess) return {};
  std::vector<std::string> names;
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    gpu::check(cudaGetDeviceProperties(&properties, device), "reading the GPU's name");
    names.emplace_back(properties.name);
  }
  return names;
}

}  // namespace haar
