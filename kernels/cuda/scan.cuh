// What a thread block does: builds a tile's integrals, and runs a whole cascade on it.
#pragma once

#include "kernels/cuda/integral.cuh"
#include "kernels/cuda/stages/dense_scan.cuh"
#include "kernels/cuda/stages/finish.cuh"
#include "kernels/cuda/stages/sparse_scan.cuh"

namespace haar::kernels::cuda {

// A barrier must lie between this and the scan.
HAAR_DEVICE void prepare_to_scan(const Tile& tile) {
  for (unsigned turn = 0; turn < std::tuple_size_v<LaneCounters>; ++turn) {
    clear_counters(tile.state->queue_lengths, turn);
    clear_counters(tile.state->team_sums, turn);
  }
}

template <class Stages>
HAAR_DEVICE void scan_tile(const ScanJob& job, const Tile& tile) {
  const int stage = run_dense_stages<Stages>(job, tile);
  if (stage < 0) return;
  if constexpr (Stages::kIsPacked) {
    run_sparse_stages<Stages>(job, tile, stage);
  } else {
    finish_queued_windows(job, tile, stage);
  }
}

// Gives `run` a tile in shared memory. There is a copy of the code for each step, in which the step is a
// constant.
template <class Stages>
HAAR_DEVICE void with_tile(const ScanJob& job, const TiledLevel& level, std::int64_t number,
                           const auto& run) {
  const auto at_step = [&](int step) __attribute__((always_inline)) {
    Tile tile = make_tile(job, level, number, step);
    Stages::state_constants(tile);
    run(tile);
  };
  if (level.step == 1) {
    at_step(1);
  } else {
    at_step(2);
  }
}

template <class Stages>
HAAR_DEVICE void integrate_and_scan_own_tile(const ScanLaunch& launch) {
  with_tile<Stages>(launch.job, own_level(launch), own_tile_number(launch),
                    [&](const Tile& tile) __attribute__((always_inline)) {
                      prepare_to_scan(tile);
                      build_integrals(launch.job.image, tile);
                      scan_tile<Stages>(launch.job, tile);
                    });
}

}  // namespace haar::kernels::cuda
