// A frame's last kernel: finishes the skip rule across tiles, and hands the hits to the host.
#include "kernels/cuda/enqueue.cuh"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/warp.cuh"

namespace haar::kernels::cuda {
namespace {

constexpr int kPublishThreads = 1024;

HAAR_DEVICE bool is_skipped(const Candidate& candidate, const TileRow* rows) {
  static_assert(tile_columns(1) % 2 == 0 && tile_columns(2) % 2 == 0,
                "a row of rejects keeps a run's parity");
  const TileRow* row = rows + candidate.row;
  for (int tile = 0; tile < candidate.deciding_tiles; ++tile) {
    row -= kMostTileRows;
    if (row->end != RowEnd::all_rejected) return (row->end == RowEnd::skip) != candidate.skipped_by_own_tile;
  }
  return candidate.skipped_by_own_tile;
}

// One block is enough for the bus. It also clears the counters, which spares the next frame a launch.
__global__ void __launch_bounds__(kPublishThreads) publish(ScanOutput output, HostOutput host) {
  __shared__ unsigned long long hits;
  if (thread_index() == 0) hits = 0;
  FrameCounters counters = *output.counters;
  __syncthreads();
  if (counters.candidates <= output.capacity) {
    for (std::size_t i = threadIdx.x; i < counters.candidates; i += kPublishThreads) {
      const Candidate candidate = output.candidates[i];
      if (!is_skipped(candidate, output.rows)) host.hits[atomicAdd(&hits, 1)] = candidate.hit;
    }
  }
  __syncthreads();
  if (thread_index() != 0) return;
  counters.hits = hits;
  *host.counters = counters;
  *output.counters = {};
}

}  // namespace

cudaError_t launch_publish(const ScanOutput& output, const HostOutput& host, cudaStream_t stream) {
  return enqueue(publish, {.blocks = 1, .threads = kPublishThreads}, stream, output, host);
}

}  // namespace haar::kernels::cuda
