#include <tuple>

#include "kernels/cuda/enqueue.cuh"
#include "kernels/cuda/integral.cuh"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/scan.cuh"
#include "kernels/cuda/stages/compiled_stages.cuh"

namespace haar::kernels::cuda {
namespace {

template <class Stages>
__global__ void __launch_bounds__(kThreads, kMostBlocksPerProcessor)
    integrate_and_scan(const __grid_constant__ ScanLaunch launch) {
  const auto run = [&](Tile tile) __attribute__((always_inline)) {
    Stages::state_constants(tile);
    prepare_to_scan(tile);
    build_integrals(launch, tile);
    scan_tile<Stages>(launch, tile);
  };
  // A copy of the code for each step, in which the step is a constant.
  const TiledLevel& level = this_level(launch);
  if (level.step == 1) {
    run(this_tile<true>(launch, level, 1));
  } else {
    run(this_tile<true>(launch, level, 2));
  }
}

// For windows too large for shared memory, the same two steps meet in device memory.
__global__ void __launch_bounds__(kThreads) integrate_to_planes(const __grid_constant__ ScanLaunch launch) {
  const TiledLevel& level = this_level(launch);
  build_integrals(launch, this_tile<false>(launch, level, level.step));
}

__global__ void __launch_bounds__(kThreads) scan_planes(const __grid_constant__ ScanLaunch launch) {
  const TiledLevel& level = this_level(launch);
  const Tile tile = this_tile<false>(launch, level, level.step);
  prepare_to_scan(tile);
  __syncthreads();
  scan_tile<ExactStages>(launch, tile);
}

using ScanKernel = void (*)(ScanLaunch);

template <class... Compiled>
ScanKernel compiled_kernel(int index, std::tuple<Compiled...> /*all*/) {
  return std::array<ScanKernel, sizeof...(Compiled)>{integrate_and_scan<CompiledStages<Compiled>>...}[index];
}

ScanKernel scan_kernel(const CascadeTextures& cascade, const TilePlan& plan) {
  if (!plan.planes_in_shared_memory) return scan_planes;
  if (cascade.compiled_cascade >= 0) return compiled_kernel(cascade.compiled_cascade, CompiledCascades());
  switch (cascade.method) {
    case Method::packed_haar_stumps:
      return integrate_and_scan<PackedHaarStages<false>>;
    case Method::packed_haar_trees:
      return integrate_and_scan<PackedHaarStages<true>>;
    case Method::packed_lbp:
      return integrate_and_scan<PackedLbpStages>;
    default:
      return integrate_and_scan<ExactStages>;
  }
}

}  // namespace

cudaError_t prepare_scan(const CascadeTextures& cascade, const TilePlan& plan, int most_shared_bytes) {
  return cudaFuncSetAttribute(scan_kernel(cascade, plan), cudaFuncAttributeMaxDynamicSharedMemorySize,
                              most_shared_bytes);
}

cudaError_t launch_scan(const ScanLaunch& launch, cudaStream_t stream) {
  const auto run = [&](ScanKernel kernel) {
    return enqueue(kernel, {.blocks = launch.tile_count, .shared_bytes = launch.plan.shared_bytes}, stream,
                   launch);
  };
  const cudaError_t error = launch.plan.planes_in_shared_memory ? cudaSuccess : run(integrate_to_planes);
  return error != cudaSuccess ? error : run(scan_kernel(launch.cascade, launch.plan));
}

}  // namespace haar::kernels::cuda
