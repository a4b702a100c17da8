// The early stages, while many windows are left: a lane to a window.
#pragma once

#include "kernels/cuda/quick_norm.hpp"
#include "kernels/cuda/stages/exact_stages.cuh"
#include "kernels/cuda/stages/queues.cuh"
#include "kernels/skip_rule.hpp"

namespace haar::kernels::cuda {

// Gives each lane's window its norm and says whether it is worth a look. The norms replace the row's
// squares from the left, behind the columns that are still to be read.
HAAR_DEVICE bool measure_contrast(const CascadeTextures& cascade, const Tile& tile, int column, int row,
                                  bool exists, Window& window) {
  const model::Rect rect = contrast_rect(tile.needs.window_width, tile.needs.window_height);
  const std::uint32_t* squares = tile.squares(row) + column;
  const std::uint32_t sum_of_squares =
      squares[tile.layout.offset(rect.x + rect.width, 0)] - squares[tile.layout.offset(rect.x, 0)];
  const std::int64_t contrast = spread(rect.width * rect.height, upright_sum(window, rect), sum_of_squares);
  const bool has_contrast = exists && contrast >= cascade.least_spread;
  __syncwarp();
  if (has_contrast) {
    window.norm = quick_contrast_norm(contrast, [](float value) { return rsqrtf(value); });
    tile.norm_bits(tile.id_of(column, row)) = __float_as_uint(window.norm);
  }
  return has_contrast;
}

// A warp walks a row from the left, as the skip rule needs. The first window that the stage does not
// reject depends on the tiles to the left: it goes on, and is judged again if it becomes a hit.
template <class Stages>
HAAR_DEVICE void run_first_stage_on_row(const ScanLaunch& launch, const Tile& tile, int row) {
  const CascadeTextures& cascade = launch.cascade;
  const Queues survivors(tile, 1);
  bool skip_next = false;
  int leading_rejects = 0;
  for (int first = 0; first < tile.columns; first += kLanes) {
    const int column = first + lane_index();
    Window window = tile.window(row * tile.row_pitch() + column, 0);
    bool active = column < tile.columns;
    if (tile.needs.contrast) active = measure_contrast(cascade, tile, column, row, active, window);
    int votes = 0;
    const bool passes =
        lanes_where(active) != 0 && Stages::passes(cascade, FixedStage<0>(), window, active, votes);

    const unsigned rejected = lanes_where(active && !passes);
    // The count of rejects at the row's start grows only while it reaches the lanes' first window.
    if (leading_rejects == first) leading_rejects += rejected == kAllLanes ? kLanes : lowest_lane(~rejected);
    const bool skipped = (skipped_windows(rejected, skip_next) >> lane_index() & 1) != 0;
    if (passes && (!skipped || column == leading_rejects))
      enqueue_window(tile, survivors, tile.id_of(column, row), votes);
  }
  if (lane_index() != 0) return;
  tile.state->leading_rejects[row] = static_cast<std::uint8_t>(leading_rejects);
  const RowEnd end = skip_next ? RowEnd::skip : RowEnd::no_skip;
  launch.output.row_ends[tile.number * kMostTileRows + row] =
      leading_rejects == tile.columns ? RowEnd::all_rejected : end;
}

// Whether lanes should take the nodes of one window from this stage on. With a lane to a window, a warp takes
// a step for each node and each position of the longest queue, however many of its lanes are idle. With a
// lane to a node, it takes a step for each window and each batch of 32 nodes, and such a step costs 32 /
// `least_busy_lanes` of the others. Where batches are full, the two thus break even at so many busy lanes.
template <class Stages, class Stage>
HAAR_DEVICE bool is_sparse(const CascadeTextures& cascade, Stage stage, int windows, int longest_queue) {
  if (windows > kMostSparseWindows) return false;
  const auto nodes = static_cast<unsigned>(Stages::node_count(cascade, stage));
  const unsigned dense_steps = nodes * longest_queue;
  const unsigned sparse_steps = windows * divide_up<unsigned>(nodes, kLanes);
  return sparse_steps * kLanes < dense_steps * Stages::least_busy_lanes(stage);
}

// Runs a stage after the first on its queues. False if it should not be run this way, or if they are empty.
template <class Stages, class Stage>
HAAR_DEVICE bool run_dense_stage(const CascadeTextures& cascade, const Tile& tile, Stage stage, int warp) {
  __syncthreads();
  const Queues waiting(tile, stage);
  const int length = waiting.length();
  const int longest = warp_max(length);
  if (longest == 0 || stage >= cascade.voted_stage_count ||
      is_sparse<Stages>(cascade, stage, warp_sum(length), longest))
    return false;

  Queues(tile, stage + 2).clear();
  const Queues survivors(tile, stage + 1);
#pragma unroll 1
  for (int position = warp; position < longest; position += kWarps) {
    const bool active = position < length;
    // An idle lane reads a window of its own bank, where it is in nobody's way.
    const int id = active ? waiting.at(position) : lane_index();
    int votes = active ? queued_votes(tile, id) : 0;
    if (Stages::passes(cascade, stage, queued_window(tile, id), active, votes))
      enqueue_window(tile, survivors, id, votes);
  }
  return true;
}

// Each compiled stage gets a loop of its own, in which the stage's number is a constant.
template <class Stages, int kStage>
HAAR_DEVICE int run_dense_stages_from(const CascadeTextures& cascade, const Tile& tile, int warp) {
  if constexpr (kStage < Stages::kCompiledStages) {
    if (!run_dense_stage<Stages>(cascade, tile, FixedStage<kStage>(), warp)) return kStage;
    return run_dense_stages_from<Stages, kStage + 1>(cascade, tile, warp);
  } else {
    int stage = kStage;
    while (run_dense_stage<Stages>(cascade, tile, stage, warp)) ++stage;
    return stage;
  }
}

// Runs the first stage, and then those that votes decide while enough lanes are busy. Returns the stage whose
// queues hold the survivors, or -1 if there are none.
template <class Stages>
HAAR_DEVICE int run_dense_stages(const ScanLaunch& launch, const Tile& tile) {
  const int warp = warp_index();
  for (int row = warp; row < tile.rows; row += kWarps) run_first_stage_on_row<Stages>(launch, tile, row);
  const int stage = run_dense_stages_from<Stages, 1>(launch.cascade, tile, warp);
  return lanes_where(Queues(tile, stage).length() != 0) != 0 ? stage : -1;
}

}  // namespace haar::kernels::cuda
