// Runs a whole cascade on a tile whose integrals are built.
#pragma once

#include "kernels/cuda/stages/dense_scan.cuh"
#include "kernels/cuda/stages/finish.cuh"
#include "kernels/cuda/stages/sparse_scan.cuh"

namespace haar::kernels::cuda {

// A barrier must lie between this and `scan_tile`.
HAAR_DEVICE void prepare_to_scan(const Tile& tile) {
  Queues(tile, 1).clear();
  Queues(tile, 2).clear();
  SparseList(tile, 0).clear();
  SparseList(tile, 1).clear();
}

template <class Stages>
HAAR_DEVICE void scan_tile(const ScanLaunch& launch, const Tile& tile) {
  const int stage = run_dense_stages<Stages>(launch, tile);
  if (stage < 0) return;
  if constexpr (Stages::kHasSparseForm) {
    if (stage < launch.cascade.voted_stage_count) {
      run_sparse_stages<Stages>(launch, tile, stage);
      return;
    }
    if (tile.needs.votes && launch.cascade.score_of_vote != 0) {
      report_queued_windows(launch, tile);
      return;
    }
  }
  finish_queued_windows(launch, tile, stage);
}

}  // namespace haar::kernels::cuda
