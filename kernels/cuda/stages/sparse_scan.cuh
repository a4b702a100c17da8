// The late stages of packed Haar cascades, when few windows are left: a lane to a node. A warp fetches a
// batch of nodes once and runs it on many windows.
#pragma once

#include <utility>

#include "kernels/cuda/stages/finish.cuh"
#include "kernels/cuda/stages/packed_stages.cuh"
#include "kernels/cuda/stages/queues.cuh"

namespace haar::kernels::cuda {

// The windows that have reached a stage, with a sum of votes for each.
class SparseList {
 public:
  HAAR_DEVICE SparseList(const Tile& tile, int stage)
      : tile_(&tile), count_(&tile.state->sparse_counts[stage % 2]) {}

  HAAR_DEVICE void clear() const {
    if (thread_index() == 0) *count_ = 0;
  }
  HAAR_DEVICE void push(const Window& window) const {
    tile_->state->sparse_windows[atomicAdd(count_, 1)] = {window.origin, window.norm};
  }

  [[nodiscard]] HAAR_DEVICE int count() const { return *count_; }
  [[nodiscard]] HAAR_DEVICE Window window(int index) const {
    const SparseWindow entry = tile_->state->sparse_windows[index];
    return tile_->window(entry.origin, entry.norm);
  }
  [[nodiscard]] HAAR_DEVICE int& votes(int index) const { return tile_->state->sparse_votes[index]; }

 private:
  const Tile* tile_;
  int* count_;
};

// Runs each lane's node on some windows of the list. All their loads come before the first warp-wide
// step, so that they overlap.
template <class Stages, int kWindows>
HAAR_DEVICE void vote_on_windows(const PackedHaarNode& node, const Path& path, const SparseList& list,
                                 int first) {
  std::array<bool, kWindows> goes_left;
#pragma unroll
  for (int i = 0; i < kWindows; ++i) goes_left[i] = packed_goes_left(node, list.window(first + i));
  int kept = 0;
#pragma unroll
  for (int i = 0; i < kWindows; ++i) {
    const unsigned gone_left = Stages::kHasTrees ? lanes_where(goes_left[i]) : 0;
    const int votes = warp_sum(node_vote(node, goes_left[i], path, gone_left));
    if (lane_index() == i) kept = votes;
  }
  if (lane_index() < kWindows) atomicAdd(&list.votes(first + lane_index()), kept);
}

// Shares the pairs of a batch and a window evenly among the warps.
template <class Stages>
HAAR_DEVICE void add_votes(const CascadeTextures& cascade, const Tile& tile, const PackedStage& stage,
                           const SparseList& list, int count, int warp) {
  const int copy = haar_copy(tile.step(), Lanes::take_nodes) * cascade.slot_count;
  const auto pairs = static_cast<unsigned>(divide_up(stage.slot_count, kLanes) * count);
  const auto first_pair = static_cast<int>(warp * pairs / kWarps);
  int pairs_left = static_cast<int>((warp + 1) * pairs / kWarps) - first_pair;
  int slot = stage.first_slot + lane_index();
  int next = first_pair;
  for (; next >= count; next -= count) slot += kLanes;  // Quicker than a division.
  for (; pairs_left > 0; next = 0, slot += kLanes) {
    const PackedHaarNode node = cascade.haar_nodes[copy + slot];
    const Path path = Stages::path(cascade, slot);
    const int end = min(count, next + pairs_left);
    pairs_left -= end - next;
#pragma unroll 1
    for (; next + kSparseWindowsInFlight <= end; next += kSparseWindowsInFlight) {
      vote_on_windows<Stages, kSparseWindowsInFlight>(node, path, list, next);
    }
#pragma unroll 1
    for (; next < end; ++next) vote_on_windows<Stages, 1>(node, path, list, next);
  }
}

// Takes the windows queued for `stage` through the rest of the cascade.
template <class Stages>
HAAR_DEVICE void run_sparse_stages(const ScanLaunch& launch, const Tile& tile, int stage) {
  static_assert(kMostSparseWindows <= kThreads, "a thread judges one window");
  const CascadeTextures& cascade = launch.cascade;
  const int warp = warp_index();
  PackedStage packed = cascade.packed_stages[stage];
  const Queues waiting(tile, stage);
  for (int position = warp; position < waiting.length(); position += kWarps) {
    SparseList(tile, stage).push(queued_window(tile, waiting.at(position)));
  }

  for (;; ++stage) {
    __syncthreads();
    const SparseList list(tile, stage);
    const int count = from_lane(0, list.count());
    if (count == 0 || stage == cascade.stage_count - 1) {
      for (int i = warp; i < count; i += kWarps) finish_window(launch, tile, list.window(i), stage);
      return;
    }

    const PackedStage next = cascade.packed_stages[stage + 1];
    const SparseList survivors(tile, stage + 1);
    survivors.clear();
    // Survivors overwrite the list, so each thread takes its window out before the barrier.
    const bool active = thread_index() < count;
    const Window window = list.window(active ? thread_index() : 0);
    add_votes<Stages>(cascade, tile, packed, list, count, warp);
    __syncthreads();
    if (warp * kLanes < count) {
      const int votes = active ? std::exchange(list.votes(thread_index()), 0) : 0;
      if (votes_pass(cascade, stage, window, active, votes, packed.bounds)) survivors.push(window);
    }
    packed = next;
  }
}

}  // namespace haar::kernels::cuda
