// The early stages, while many windows are left: a lane to a window.
#pragma once

#include "kernels/cuda/quick_norm.hpp"
#include "kernels/cuda/stages/exact_stages.cuh"
#include "kernels/cuda/stages/queues.cuh"
#include "kernels/skip_rule.hpp"

namespace haar::kernels::cuda {

// `rsqrtf` without its care for tiny numbers.
HAAR_DEVICE float estimate_inverse_root(float value) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

HAAR_DEVICE std::int64_t spread_of(const Tile& tile, int column, int row, const Window& window) {
  const model::Rect rect = contrast_rect(tile.needs.window_width, tile.needs.window_height);
  const std::uint32_t* squares = tile.squares(row) + column;
  const std::uint32_t sum_of_squares =
      squares[tile.layout.offset(rect.x + rect.width, 0)] - squares[tile.layout.offset(rect.x, 0)];
  return spread(rect.width * rect.height, upright_sum(window, rect), sum_of_squares);
}

// A *stretch* is 32 neighbouring windows of a row. A warp takes every eighth row, and each of its lanes keeps
// the first stage's verdicts on one stretch of those.
struct Stretch {
  static constexpr int kMostPerRow = std::max(tile_columns(1), tile_columns(2)) / kLanes;
  static_assert(kMostTileRows / kWarps * kMostPerRow <= kLanes);

  int row;
  int first_column;

  HAAR_DEVICE static int per_row(const Tile& tile) { return tile_columns(tile.step()) / kLanes; }
  HAAR_DEVICE static Stretch of_lane(const Tile& tile, int warp, unsigned lane) {
    return {warp + static_cast<int>(lane / per_row(tile)) * kWarps,
            static_cast<int>(lane % per_row(tile)) * kLanes};
  }
};

// Applies the skip rule to all the warp's stretches at once, and notes each row's ends for the tiles beside
// it. Returns the windows of the lane's stretch that are to be dropped. The first one of a row that the stage
// does not reject depends on the tiles to the left: it goes on, and is judged again if it becomes a hit.
HAAR_DEVICE unsigned apply_skip_rule(const ScanOutput& output, const Tile& tile, int warp,
                                     unsigned rejected) {
  const auto [row, first_column] = Stretch::of_lane(tile, warp, lane_index());
  // A stretch of rejects hands on the skip that it is handed. What any other hands on depends on itself
  // alone.
  bool skip_next = false;
  skipped_windows(rejected, skip_next);
  const unsigned hands_on_skip = lanes_where(skip_next);
  const unsigned to_the_left = ((1U << first_column / kLanes) - 1) << (lane_index() - first_column / kLanes);
  const unsigned deciding = lanes_where(rejected != kAllLanes) & to_the_left;
  skip_next = (hands_on_skip & deciding) > (~hands_on_skip & deciding);  // The highest bit decides.
  const unsigned skipped = skipped_windows(rejected, skip_next);

  const bool follows_only_rejects = deciding == 0;
  const bool ends_row = first_column + kLanes == tile_columns(tile.step());
  if (row < tile.rows) {
    TileRow& ends = output.rows[tile.number * kMostTileRows + row];
    if (follows_only_rejects && rejected != kAllLanes)
      ends.leading_rejects = static_cast<std::uint8_t>(first_column + lowest_lane(~rejected));
    const RowEnd end = skip_next ? RowEnd::skip : RowEnd::no_skip;
    if (ends_row) ends.end = follows_only_rejects && rejected == kAllLanes ? RowEnd::all_rejected : end;
  }
  return follows_only_rejects ? skipped & ~(rejected + 1 & ~rejected) : skipped;
}

// Each lane gives the `windows` of its stretch. All that a lane takes from one row lie in one bank.
HAAR_DEVICE void enqueue_stretches(const Tile& tile, int warp, unsigned windows) {
  const Queues survivors(tile, 1);
#pragma unroll 1
  for (int row = warp, owner = 0; row < tile.rows; row += kWarps, owner += Stretch::per_row(tile)) {
    std::array<bool, Stretch::kMostPerRow> goes_on{};
    int count = 0;
#pragma unroll
    for (int i = 0; i < Stretch::per_row(tile); ++i) {
      goes_on[i] = is_own_lane_in(from_lane(owner + i, windows));
      count += goes_on[i] ? 1 : 0;
    }
    const int bank = (row * tile.row_pitch() + lane_index()) & (kLanes - 1);
    int position = survivors.extend(bank, count);
#pragma unroll
    for (int i = 0; i < Stretch::per_row(tile); ++i) {
      if (goes_on[i])
        survivors.entry(bank, position++) =
            static_cast<QueueEntry>(tile.id_of(i * kLanes + lane_index(), row));
    }
  }
}

template <class Stages>
HAAR_DEVICE void run_first_stage(const ScanJob& job, const Tile& tile, int warp) {
  const CascadeTextures& cascade = job.cascade;
  const auto stage = Stages::fetch(cascade, 0);
  const int stretches =
      static_cast<int>(divide_up<unsigned>(tile.rows - warp, kWarps)) * Stretch::per_row(tile);
  unsigned looked_at = 0;
  unsigned passed = 0;
#pragma unroll 1
  for (int owner = 0; owner < stretches; ++owner) {
    const auto [row, first_column] = Stretch::of_lane(tile, warp, owner);
    if (first_column >= tile.columns) continue;
    const int column = first_column + lane_index();
    Window window = tile.window(row * tile.row_pitch() + column, 0);
    const std::int64_t contrast = tile.needs.contrast ? spread_of(tile, column, row, window) : 0;
    const bool active = column < tile.columns && (!tile.needs.contrast || contrast >= cascade.least_spread);
    const unsigned active_lanes = lanes_where(active);
    if (active_lanes == 0) continue;
    if (tile.needs.contrast) {
      // The norms replace the row's squares from the left, behind the columns that are still to be read.
      __syncwarp();
      window.norm = quick_contrast_norm(active ? contrast : 1,
                                        [](float value) { return estimate_inverse_root(value); });
      tile.norm_bits(tile.place_of(column, row)) = __float_as_uint(window.norm);
    }
    int votes = 0;
    const unsigned passing_lanes =
        Stages::template passing_lanes<true>(cascade, 0, stage, window, active, votes);
    if (tile.needs.votes) tile.votes(tile.place_of(column, row)) = votes;
    if (lane_index() == owner) looked_at = active_lanes, passed = passing_lanes;
  }
  enqueue_stretches(tile, warp, passed & ~apply_skip_rule(job.output, tile, warp, looked_at & ~passed));
}

// Whether lanes should take the nodes of one window from this stage on. With a lane to a window, a warp takes
// a step for each node and each position of the longest queue, however many of its lanes are idle. With a
// lane to a node, it takes a step for each window and each batch of 32 nodes, and such a step costs 32 /
// `least_busy_lanes` of the others. Where batches are full, the two thus break even at so many busy lanes.
HAAR_DEVICE bool is_sparse(unsigned nodes, int windows, int longest_queue, int least_busy_lanes) {
  const unsigned lane_steps = longest_queue * least_busy_lanes;
  return std::uint64_t{round_up<unsigned>(nodes, kLanes)} * windows < std::uint64_t{nodes} * lane_steps;
}

// Runs the first stage, and then all but the last while enough lanes are busy. Returns the stage whose queues
// hold the survivors, or -1 if there are none.
template <class Stages>
HAAR_DEVICE int run_dense_stages(const ScanJob& job, const Tile& tile) {
  const CascadeTextures& cascade = job.cascade;
  const int warp = warp_index();
  run_first_stage<Stages>(job, tile, warp);

  const int last = Stages::count(cascade) - 1;
  for (int index = 1;; ++index) {
    const auto stage = Stages::fetch(cascade, min(index, last));
    __syncthreads();
    const Queues waiting(tile, index);
    const int length = waiting.own_length();
    const int longest = warp_max(length);
    if (longest == 0) return -1;
    if (index >= last ||
        is_sparse(Stages::node_count(stage), warp_sum(length), longest, Stages::least_busy_lanes(index)))
      return index;

    clear_counters(tile.state->queue_lengths, index + 2);
    const Queues survivors(tile, index + 1);
#pragma unroll 1
    for (int position = warp; position < longest; position += kWarps) {
      const bool active = position < length;
      // An idle lane reads a window of its own bank, where it is in nobody's way.
      const int id = active ? waiting.entry(lane_index(), position) : lane_index();
      int votes = active ? queued_votes(tile, id) : 0;
      const unsigned passing_lanes = Stages::template passing_lanes<false>(
          cascade, index, stage, queued_window(tile, id), active, votes);
      if (is_own_lane_in(passing_lanes)) enqueue_window(tile, survivors, lane_index(), id, votes);
    }
  }
}

}  // namespace haar::kernels::cuda
