// The end of a window's way through its tile.
#pragma once

#include "kernels/cuda/stages/exact_stages.cuh"
#include "kernels/cuda/stages/queues.cuh"

namespace haar::kernels::cuda {

HAAR_DEVICE Candidate make_candidate(const Tile& tile, const Window& window, double score) {
  const int row = window.origin / tile.row_pitch();
  const int column = window.origin % tile.row_pitch();
  const bool follows_only_rejects = column == int{tile.state->leading_rejects[row]};
  return {.hit = {.level = tile.level->index,
                  .x = (tile.first_column + column) * tile.step(),
                  .y = (tile.first_row + row) * tile.step(),
                  .score = score},
          .row_end = tile.number * kMostTileRows + row,
          .deciding_tiles = follows_only_rejects ? tile.tiles_to_left : 0,
          .skipped_by_own_tile = follows_only_rejects && column % 2 == 1};
}

HAAR_DEVICE void report(const ScanOutput& output, const Tile& tile, const Window& window, double score) {
  const std::size_t index = atomicAdd(&output.counters->candidates, 1);
  if (index < output.capacity) output.candidates[index] = make_candidate(tile, window, score);
}

// For a cascade whose votes give the score: the windows queued after its last stage are hits.
HAAR_DEVICE void report_queued_windows(const ScanLaunch& launch, const Tile& tile) {
  const Queues hits(tile, launch.cascade.stage_count);
  for (int position = warp_index(); position < hits.length(); position += kWarps) {
    const int id = hits.at(position);
    const double score = queued_votes(tile, id) * launch.cascade.score_of_vote;
    report(launch.output, tile, queued_window(tile, id), score);
  }
}

// The warp takes one window through the remaining stages in exact arithmetic.
HAAR_DEVICE void finish_window(const ScanLaunch& launch, const Tile& tile, const Window& window,
                               int first_stage) {
  double score = 0;
  if (warp_passes_from(launch.cascade, first_stage, window, score) && lane_index() == 0)
    report(launch.output, tile, window, score);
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
