// The end of a window's way through its tile.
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
          .skipped_by_own_tile = follows_only_rejects && column % 2 == 1,
          .is_unproven = false,
          .late = {}};
}

HAAR_DEVICE void report(const ScanOutput& output, const Candidate& candidate) {
  const std::size_t index = atomicAdd(&output.counters->candidates, 1);
  if (index < output.capacity) output.candidates[index] = candidate;
}

// Leaves a window to the kernel of the late stages.
HAAR_DEVICE void report_unproven(const ScanOutput& output, const Tile& tile, const Window& window,
                                 int votes) {
  Candidate candidate = make_candidate(tile, window, 0);
  candidate.is_unproven = true;
  candidate.late = {tile.level->ratio_x, tile.level->ratio_y, window.norm, votes};
  report(output, candidate);
}

// For a cascade whose votes give the score: the windows queued after its last stage are hits.
HAAR_DEVICE void report_queued_windows(const ScanLaunch& launch, const Tile& tile) {
  const Queues hits(tile, launch.cascade.stage_count);
  for (int position = warp_index(); position < hits.length(); position += kWarps) {
    const WindowId id = hits.at(position);
    const double score = queued_votes(tile, id) * launch.cascade.score_of_vote;
    report(launch.output, make_candidate(tile, queued_window(tile, id), score));
  }
}

// Deals the windows queued for `stage` to the warps in turn, which finish them in exact arithmetic.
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
      const Window mine = window.of_lane(lowest_lane(lanes));
      double score = 0;
      if (warp_passes_from(launch.cascade, min(stage, launch.cascade.stage_count - 1), mine, score) &&
          lane_index() == 0) {
        report(launch.output, make_candidate(tile, mine, score));
      }
    }
  }
}

}  // namespace haar::kernels::cuda
