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
        entries_(&reinterpret_cast<QueueEntry*>(tile.queue_memory)[first_entry(tile, stage)]) {}

  HAAR_DEVICE void clear() const {
    if (thread_index() < kLanes) lengths_[thread_index()] = 0;
  }

  HAAR_DEVICE void push(int origin, int id) const {
    const int bank = origin & (kLanes - 1);
    entries_[atomicAdd(&lengths_[bank], 1) * kLanes + bank] = static_cast<QueueEntry>(id);
  }

  // Of this lane's queue.
  [[nodiscard]] HAAR_DEVICE int length() const { return lengths_[lane_index()]; }
  [[nodiscard]] HAAR_DEVICE int at(int position) const { return entries_[position * kLanes + lane_index()]; }

 private:
  HAAR_DEVICE static int first_entry(const Tile& tile, int stage) {
    return stage % 2 * tile.layout.rows * tile_columns(tile.step());
  }

  int* lengths_;
  QueueEntry* entries_;
};

// The norm is meaningless for LBP, whose tiles have no squares.
HAAR_DEVICE Window queued_window(const Tile& tile, int id) {
  return tile.window(tile.origin_of(id), tile.needs.contrast ? __uint_as_float(tile.norm_bits(id)) : 0);
}

// What a queued window carries into its next stage.
HAAR_DEVICE int queued_votes(const Tile& tile, int id) { return tile.needs.votes ? tile.votes(id) : 0; }

HAAR_DEVICE void enqueue_window(const Tile& tile, const Queues& queues, int id, int votes) {
  queues.push(tile.origin_of(id), id);
  if (tile.needs.votes) tile.votes(id) = votes;
}

}  // namespace haar::kernels::cuda
