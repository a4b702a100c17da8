#include <tuple>

#include "kernels/cuda/builtin_code.cuh"
#include "kernels/cuda/enqueue.cuh"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/scan.cuh"

namespace haar::kernels::cuda {
namespace {

template <class Stages>
__global__ void __launch_bounds__(kThreads, kMostBlocksPerProcessor)
    integrate_and_scan(const __grid_constant__ ScanLaunch launch) {
  integrate_and_scan_own_tile<Stages>(launch);
}

// For windows too large for shared memory, the same two steps meet in device memory.
HAAR_DEVICE Tile own_tile_in_planes(const ScanLaunch& launch) {
  const TiledLevel& level = own_level(launch);
  Tile tile = make_tile(launch.job, level, own_tile_number(launch), level.step);
  tile.planes = launch.planes + std::size_t{blockIdx.x} * launch.job.plan.plane_words();
  return tile;
}

__global__ void __launch_bounds__(kThreads) integrate_to_planes(const __grid_constant__ ScanLaunch launch) {
  build_integrals(launch.job.image, own_tile_in_planes(launch));
}

__global__ void __launch_bounds__(kThreads) scan_planes(const __grid_constant__ ScanLaunch launch) {
  const Tile tile = own_tile_in_planes(launch);
  prepare_to_scan(tile);
  __syncthreads();
  scan_tile<ExactStages>(launch.job, tile);
}

// A block builds the integrals of a parcel's tile again. The windows bring their norms.
template <class Stages>
__global__ void __launch_bounds__(kThreads, kMostBlocksPerProcessor)
    scan_parcels(const __grid_constant__ ScanJob job) {
  const auto count = static_cast<unsigned>(min(job.output.counters->parcels, 0ULL + kMostParcels));
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) {
    const Parcel& parcel = job.output.parcels[i];
    with_tile<Stages>(job, parcel.label.level, parcel.label.tile,
                      [&](Tile tile) __attribute__((always_inline)) {
                        tile.needs.contrast = false;
                        prepare_to_scan(tile);
                        build_integrals(job.image, tile);
                        WholeBlock team(tile);
                        const Hand hand{tile.window(parcel.windows[lane_index()]), parcel.votes[lane_index()],
                                        lanes_where(is_own_lane_in(parcel.label.lanes))};
                        std::int64_t nodes_left = kNoHandOver;
                        run_long_stages<Stages>(job, tile, team, hand, parcel.label.stage, nodes_left);
                      });
    __syncthreads();
  }
}

struct Kernels {
  void (*for_tiles)(ScanLaunch);
  void (*for_parcels)(ScanJob) = nullptr;
};

template <class Node, class FirstStages = NotCompiled>
Kernels packed_kernels() {
  return {integrate_and_scan<PackedStages<Node, FirstStages>>, scan_parcels<PackedStages<Node>>};
}

template <class... Code>
Kernels builtin_kernels(int index, std::tuple<Code...> /*all*/) {
  return std::array{packed_kernels<HaarNode<kUsualCorners>, Compiled<Code>>()...}[index];
}

Kernels kernels_of(const CascadeTextures& cascade, const TilePlan& plan) {
  if (!plan.planes_in_shared_memory) return {scan_planes};
  if (cascade.builtin_code >= 0) return builtin_kernels(cascade.builtin_code, BuiltinCode());
  switch (cascade.method) {
    case Method::haar:
      return packed_kernels<HaarNode<kUsualCorners>>();
    case Method::wide_haar:
      return packed_kernels<HaarNode<kMaxCorners>>();
    case Method::lbp:
      return packed_kernels<LbpNode>();
    default:
      return {integrate_and_scan<ExactStages>};
  }
}

}  // namespace

cudaError_t prepare_scan(const CascadeTextures& cascade, const TilePlan& plan, int most_shared_bytes) {
  const auto prepare = [&](auto* kernel) {
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared_bytes);
  };
  const Kernels kernels = kernels_of(cascade, plan);
  const cudaError_t error = prepare(kernels.for_tiles);
  return error != cudaSuccess || kernels.for_parcels == nullptr ? error : prepare(kernels.for_parcels);
}

cudaError_t launch_scan(const ScanLaunch& launch, cudaStream_t stream) {
  const TilePlan& plan = launch.job.plan;
  const auto run = [&](void (*kernel)(ScanLaunch)) {
    return enqueue(kernel, {.blocks = launch.tile_count, .shared_bytes = plan.shared_bytes}, stream, launch);
  };
  const cudaError_t error = plan.planes_in_shared_memory ? cudaSuccess : run(integrate_to_planes);
  return error != cudaSuccess ? error : run(kernels_of(launch.job.cascade, plan).for_tiles);
}

cudaError_t launch_parcels(const ScanJob& job, int blocks, cudaStream_t stream) {
  return enqueue(kernels_of(job.cascade, job.plan).for_parcels,
                 {.blocks = blocks, .shared_bytes = job.plan.shared_bytes}, stream, job);
}

}  // namespace haar::kernels::cuda
