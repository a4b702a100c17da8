#include <haardetect/detector.hpp>

#include "detector/backends/device.hpp"

namespace haar {

std::string cuda_status() { return "this haardetect was built without CUDA, which takes nvcc 12 or later"; }

std::vector<std::string> cuda_devices() { return {}; }

std::unique_ptr<Device> open_gpu(int /*number*/, const Threads& /*threads*/,
                                 std::size_t /*shared_memory_limit*/) {
  throw DeviceError(cuda_status() + "; use the cpu backend");
}

int gpu_holding(const void* /*address*/) { throw DeviceError(cuda_status()); }

std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t /*bytes*/) { throw DeviceError(cuda_status()); }

}  // namespace haar
