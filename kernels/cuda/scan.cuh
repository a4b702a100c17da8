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

// A tile that is still crowded when the late stages begin runs them itself. That bounds the candidates.
template <class Stages>
HAAR_DEVICE void finish_sparse_windows(const ScanLaunch& launch, const Tile& tile, int stage) {
  const CascadeTextures& cascade = launch.cascade;
  const bool stops_early = stage < cascade.first_late_stage;
  list_queued_windows(tile, stage);
  const SparseOutcome outcome = run_sparse_stages<Stages, kWarps>(
      cascade, tile, stage, stops_early ? cascade.first_late_stage : cascade.voted_stage_count);
  if (stops_early) {
    if (outcome.passed) report_unproven(launch.output, tile, outcome.window, outcome.votes);
    return;
  }
  score_survivors<kWarps>(cascade, tile, outcome, [&](const Window& window, double score) {
    report(launch.output, make_candidate(tile, window, score));
  });
}

template <class Stages>
HAAR_DEVICE void scan_tile(const ScanLaunch& launch, const Tile& tile) {
  const int stage = run_dense_stages<Stages>(launch, tile);
  if (stage < 0) return;
  if constexpr (Stages::kHasSparseForm) {
    if (stage < launch.cascade.voted_stage_count) {
      finish_sparse_windows<Stages>(launch, tile, stage);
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
