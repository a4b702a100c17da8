#include <haardetect/detector.hpp>
#include <haardetect/error.hpp>

#include "detector/backends/cuda/runtime.hpp"
#include "detector/backends/gpu.hpp"

namespace haar {

int device_of(const void* address) {
  cudaPointerAttributes attributes{};
  gpu::check(cudaPointerGetAttributes(&attributes, address), "looking up the image's memory");
  if (attributes.type == cudaMemoryTypeUnregistered) {
    throw ArgumentError("image memory is said to be on a GPU, but its data is not a CUDA address");
  }
  return attributes.device;
}

std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t bytes) {
  refuse_gpu_after_fork();
  const std::shared_ptr<gpu::PinnedMemory> owner(new gpu::PinnedMemory(gpu::allocate_pinned_memory(bytes)),
                                                 DeleteUnlessForked());
  return {owner, static_cast<std::uint8_t*>(owner->get())};
}

std::vector<std::string> cuda_devices() {
  int count = 0;
  if (is_forked_child() || cudaGetDeviceCount(&count) != cudaSuccess) return {};
  std::vector<std::string> names;
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    gpu::check(cudaGetDeviceProperties(&properties, device), "reading the GPU's name");
    names.emplace_back(properties.name);
  }
  return names;
}

}  // namespace haar
