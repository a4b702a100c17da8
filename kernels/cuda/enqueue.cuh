#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#include "kernels/cuda/tuning.hpp"

namespace haar::kernels::cuda {

struct Grid {
  int blocks;
  int threads = kThreads;
  int shared_bytes = 0;
};

// Unlike the <<< >>> syntax, this returns the error of this launch alone.
template <class... Parameters>
cudaError_t enqueue(void (*kernel)(Parameters...), const Grid& grid, cudaStream_t stream,
                    const std::type_identity_t<Parameters>&... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(grid.blocks);
  config.blockDim = dim3(grid.threads);
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = stream;
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

}  // namespace haar::kernels::cuda
