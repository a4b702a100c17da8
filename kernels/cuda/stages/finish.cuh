// The end of a window's way through its tile.
#pragma once

#include "kernels/cuda/stages/exact_stages.cuh"
#include "kernels/cuda/stages/queues.cuh"
#include "kernels/cuda/stages/teams.cuh"

namespace haar::kernels::cuda {

HAAR_DEVICE Candidate make_candidate(const ScanOutput& output, const Tile& tile, const Window& window,
                                     double score) {
  const int row = window.origin / tile.row_pitch();
  const int column = window.origin % tile.row_pitch();
  const std::int64_t row_number = tile.number * kMostTileRows + row;
  const bool follows_only_rejects = column == int{output.rows[row_number].leading_rejects};
  return {.hit = {.level = tile.level->index,
                  .x = (tile.first_column + column) * tile.step(),
                  .y = (tile.first_row + row) * tile.step(),
                  .score = score},
          .row = row_number,
          .deciding_tiles = follows_only_rejects ? tile.tiles_to_left : 0,
          .skipped_by_own_tile = follows_only_rejects && column % 2 == 1};
}

HAAR_DEVICE void report(const ScanOutput& output, const Tile& tile, const Window& window, double score) {
  const std::size_t index = atomicAdd(&output.counters->candidates, 1);
  if (index < output.capacity) output.candidates[index] = make_candidate(output, tile, window, score);
}

// The warp takes one window through the remaining stages in exact arithmetic. The last one, which gives its
// score, is always among them.
HAAR_DEVICE void finish_window(const ScanJob& job, const Tile& tile, const Window& window, int first_stage) {
  double score = 0;
  if (warp_passes_from(job.cascade, min(first_stage, job.cascade.stage_count - 1), window, score) &&
      lane_index() == 0)
    report(job.output, tile, window, score);
}

HAAR_DEVICE void finish_queued_windows(const ScanJob& job, const Tile& tile, int stage) {
  Queues(tile, stage).deal<LoneWarp>([&](int id, unsigned lanes) {
    const Window window = queued_window(tile, id);
    for (; lanes != 0; lanes &= lanes - 1)
      finish_window(job, tile, window.of_lane(lowest_lane(lanes)), stage);
  });
}

}  // namespace haar::kernels::cuda
