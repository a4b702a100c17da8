// What the library needs of CUDA. `cuda/` defines it, or `no_gpu.cpp` in a build without a CUDA compiler.
// Every function throws DeviceError where there is no usable GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "cascade/tables.hpp"
#include "detector/backends/canvas.hpp"
#include "detector/backends/engine.hpp"
#include "detector/platform/threads.hpp"

namespace haar {

struct GpuChoice {
  int device = 0;
  // Tests lower this, to run a smaller chip's tiles, or with 0 the integrals in device memory.
  std::size_t shared_memory_limit = SIZE_MAX;
};

// The cascade and the threads must outlive the engine.
[[nodiscard]] std::unique_ptr<Engine> make_cuda_engine(const model::Tables& cascade, const Threads& threads,
                                                       const GpuChoice& choice);

[[nodiscard]] std::unique_ptr<Canvas> make_cuda_canvas(int device);

// The GPU whose memory this is. Throws ArgumentError for ordinary host memory.
[[nodiscard]] int device_of(const void* address);

[[nodiscard]] std::shared_ptr<std::uint8_t> allocate_pinned(std::size_t bytes);

}  // namespace haar
