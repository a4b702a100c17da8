#pragma once

#include "kernels/cuda/tile.cuh"

namespace haar::kernels::cuda {

// The windows that have reached a stage, in one queue for each bank of shared memory. Lane i serves the
// windows whose origin is in bank i, so however few survive, a warp's loads never meet in a bank.
class Queues {
 public:
  HAAR_DEVICE Queues(const Tile& tile, int stage)
      : lengths_(counters_for(tile.state->queue_lengths, stage)),
        entries_(&reinterpret_cast<QueueEntry*>(tile.queue_memory)[(stage & 1) == 0 ? 0 : kLanes]) {}

  // Lengthens a queue, and returns the first of the new positions.
  [[nodiscard]] HAAR_DEVICE int extend(int bank, int count) const {
    return atomicAdd(&lengths_[bank], count);
  }
  [[nodiscard]] HAAR_DEVICE QueueEntry& entry(int bank, int position) const {
    return entries_[position * kPitch + bank];
  }
  [[nodiscard]] HAAR_DEVICE int own_length() const { return lengths_[lane_index()]; }

  // Deals all windows to the block's teams in turn, regardless of banks. For each hand of up to 32, a team's
  // warps call `take(id, lanes)` with the lanes that have a window.
  template <class Team>
  HAAR_DEVICE void deal(const auto& take) const {
    constexpr int kTeams = kWarps / Team::kSize;
#pragma unroll 1
    for (int first = kTeams == 1 ? 0 : warp_index();; first += kTeams * kLanes) {
      const int before = warp_sum_before(own_length());
      const int rank = first + lane_index() * kTeams;
      int bank = 0;
#pragma unroll
      for (int stride = kLanes / 2; stride > 0; stride /= 2) {
        if (from_lane(bank + stride, before) <= rank) bank += stride;
      }
      const int position = rank - from_lane(bank, before);
      const bool has_window = position < lengths_[bank];
      const unsigned lanes = lanes_where(has_window);
      if (lanes == 0) return;
      take(has_window ? entry(bank, position) : 0, lanes);
      if (lanes != kAllLanes) return;
    }
  }

 private:
  static constexpr int kPitch = 2 * kLanes;  // The queues of even and of odd stages take turns.

  int* lengths_;
  QueueEntry* entries_;
};

// The norm is meaningless for LBP, whose tiles have no squares.
HAAR_DEVICE Window queued_window(const Tile& tile, int id) {
  return tile.window(tile.origin_of(id),
                     tile.needs.contrast ? __uint_as_float(tile.norm_bits(tile.place_of(id))) : 0);
}

// What a queued window carries into its next stage.
HAAR_DEVICE int queued_votes(const Tile& tile, int id) {
  return tile.needs.votes ? tile.votes(tile.place_of(id)) : 0;
}

// Queues a window whose origin lies in that bank.
HAAR_DEVICE void enqueue_window(const Tile& tile, const Queues& queues, int bank, int id, int votes) {
  queues.entry(bank, queues.extend(bank, 1)) = static_cast<QueueEntry>(id);
  if (tile.needs.votes) tile.votes(tile.place_of(id)) = votes;
}

}  // namespace haar::kernels::cuda
