#pragma once

#include "kernels/cuda/tile.cuh"

namespace haar::kernels::cuda {

// The windows that have reached a stage, in one queue for each bank of shared memory. Lane i serves the
// windows whose origin is in bank i, so however few survive, a warp's loads never meet in a bank.
class Queues {
 public:
  // Lengths rotate through three sets, so that one barrier a stage is enough: while a stage reads its
  // own and fills the next, it clears the third.
  HAAR_DEVICE Queues(const Tile& tile, int stage)
      : lengths_(tile.state->queue_lengths[stage % 3].data()),
        entries_(&reinterpret_cast<WindowId*>(tile.queue_memory)[first_entry(tile, stage)]) {}

  HAAR_DEVICE void clear() const {
    if (thread_index() < kLanes) lengths_[thread_index()] = 0;
  }

  HAAR_DEVICE void push(int origin, WindowId id) const {
    const int bank = origin & (kLanes - 1);
    entries_[atomicAdd(&lengths_[bank], 1) * kLanes + bank] = id;
  }

  // Of this lane's queue.
  [[nodiscard]] HAAR_DEVICE int length() const { return lengths_[lane_index()]; }
  [[nodiscard]] HAAR_DEVICE WindowId at(int position) const {
    return entries_[position * kLanes + lane_index()];
  }

 private:
  HAAR_DEVICE static int first_entry(const Tile& tile, int stage) {
    return stage % 2 * tile.layout.rows * tile_columns(tile.step());
  }

  int* lengths_;
  WindowId* entries_;
};

HAAR_DEVICE WindowId window_id(int column, int row) { return static_cast<WindowId>(row << 8 | column); }
HAAR_DEVICE int column_of(WindowId id) { return id & 0xff; }
HAAR_DEVICE int row_of(WindowId id) { return id >> 8; }

// The norm is meaningless for LBP, whose tiles have no squares.
HAAR_DEVICE Window queued_window(const Tile& tile, WindowId id) {
  return tile.window(row_of(id) * tile.row_pitch() + column_of(id),
                     tile.needs.contrast ? __uint_as_float(tile.norm_bits(column_of(id), row_of(id))) : 0);
}

// What a queued window carries into its next stage.
HAAR_DEVICE int queued_votes(const Tile& tile, WindowId id) {
  return tile.needs.votes ? tile.votes(column_of(id), row_of(id)) : 0;
}

HAAR_DEVICE void enqueue_window(const Tile& tile, const Queues& queues, WindowId id, int origin, int votes) {
  queues.push(origin, id);
  if (tile.needs.votes) tile.votes(column_of(id), row_of(id)) = votes;
}

}  // namespace haar::kernels::cuda
