#include <haardetect/detector.hpp>
#include <haardetect/error.hpp>

#include "detector/backends/gpu.hpp"

namespace haar {
namespace {

[[noreturn]] void throw_no_cuda() {
  throw DeviceError("this haardetect was built without CUDA; use the cpu backend, or build it with nvcc");
}

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const model::Tables& /*cascade*/, const Threads& /*threads*/,
                                         const GpuChoice& /*choice*/) {
  throw_no_cuda();
}

std::unique_ptr<Canvas> make_cuda_canvas(int /*device*/) { throw_no_cuda(); }

int device_of(const void* /*address*/) { throw_no_cuda(); }

std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t /*bytes*/) { throw_no_cuda(); }

std::vector<std::string> cuda_devices() { return {}; }

}  // namespace haar
