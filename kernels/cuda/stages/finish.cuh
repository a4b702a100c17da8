// The end of a window's way: a warp to a window, in exact arithmetic.
#pragma once

#include "kernels/cuda/stages/exact_stages.cuh"
#include "kernels/cuda/stages/queues.cuh"

namespace haar::kernels::cuda {

HAAR_DEVICE Candidate make_candidate(const Tile& tile, const Window& window, double score) {
  const int row = window.origin / tile.row_pitch();
  const int column = window.origin % tile.row_pitch();
  const bool follows_only_rejects = column == tile.state->leading_rejects[row];
  return {.hit = {.level = tile.level->index,
                  .x = (tile.first_column + column) * tile.step(),
                  .y = (tile.first_row + row) * tile.step(),
                  .score = score},
          .row_end = tile.number * kMostTileRows + row,
          .deciding_tiles = follows_only_rejects ? tile.tiles_to_left : 0,
          .skipped_by_own_tile = follows_only_rejects && column % 2 == 1};
}

// The warp takes one window through the remaining stages. The last one's exact sum is the score.
HAAR_DEVICE void finish_window(const ScanLaunch& launch, const Tile& tile, const Window& window,
                               int first_stage) {
  double sum = 0;
  for (int i = first_stage; i < launch.cascade.stage_count; ++i) {
    const model::Stage stage = launch.cascade.stages[i];
    sum = warp_stage_sum(launch.cascade, stage, window);
    if (sum < stage.threshold) return;
  }
  if (lane_index() != 0) return;
  const std::size_t index = atomicAdd(&launch.output.counters->candidates, 1);
  if (index < launch.output.capacity) launch.output.candidates[index] = make_candidate(tile, window, sum);
}

// Deals the windows queued for `stage` to the warps in turn.
HAAR_DEVICE void finish_queued_windows(const ScanLaunch& launch, const Tile& tile, int stage) {
  const Queues waiting(tile, stage);
  const int length = waiting.length();
  const int longest = warp_max(length);
  int until_my_turn = warp_index();
  for (int position = 0; position < longest; ++position) {
    const bool active = position < length;
    const Window window = queued_window(tile, active ? waiting.at(position) : 0);
    for (unsigned lanes = lanes_where(active); lanes != 0; lanes &= lanes - 1) {
      if (until_my_turn-- > 0) continue;
      until_my_turn = kWarps - 1;
      finish_window(launch, tile, window.of_lane(lowest_lane(lanes)),
                    min(stage, launch.cascade.stage_count - 1));
    }
  }
}

}  // namespace haar::kernels::cuda
