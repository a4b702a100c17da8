// The stages of packed Haar cascades once few windows are left: a lane to a node. A warp fetches a
// batch of nodes once and runs it on many windows.
#pragma once

#include <utility>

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
  // Returns the window's index.
  [[nodiscard]] HAAR_DEVICE int push(const Window& window) const {
    const int index = atomicAdd(count_, 1);
    tile_->state->sparse_windows[index] = {window.origin, window.norm};
    return index;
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
template <class Stages, int kWarpCount>
HAAR_DEVICE void add_votes(const CascadeTextures& cascade, const Tile& tile, const PackedStage& stage,
                           const SparseList& list, int count, int warp) {
  const int copy = haar_copy(tile.step(), Lanes::take_nodes) * cascade.slot_count;
  const auto pairs = static_cast<unsigned>(divide_up(stage.slot_count, kLanes) * count);
  const auto first_pair = static_cast<int>(warp * pairs / kWarpCount);
  int pairs_left = static_cast<int>((warp + 1) * pairs / kWarpCount) - first_pair;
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

// Moves the windows queued for `stage` to its list.
HAAR_DEVICE void list_queued_windows(const Tile& tile, int stage) {
  const Queues waiting(tile, stage);
  const SparseList list(tile, stage);
  for (int position = warp_index(); position < waiting.length(); position += kWarps) {
    const WindowId id = waiting.at(position);
    list.votes(list.push(queued_window(tile, id))) = queued_votes(tile, id);
  }
}

// A thread judges one window in all stages, and keeps the votes that it carries.
struct SparseOutcome {
  int survivors;  // Of the whole block, in the list of the next stage.
  bool passed;
  Window window;
  int votes;
};

// Takes the windows in the list of `stage` up to `end_stage`, a later one. It starts and ends with a barrier.
template <class Stages, int kWarpCount>
HAAR_DEVICE SparseOutcome run_sparse_stages(const CascadeTextures& cascade, const Tile& tile, int stage,
                                            int end_stage) {
  static_assert(kMostSparseWindows <= kWarpCount * kLanes, "a thread judges one window");
  const int warp = warp_index();
  PackedStage packed = cascade.packed_stages[stage];
  __syncthreads();
  int count = from_lane(0, SparseList(tile, stage).count());
  bool active = thread_index() < count;
  int index = active ? thread_index() : 0;
  const Window window = SparseList(tile, stage).window(index);
  int votes = 0;
  for (; count > 0 && stage < end_stage; ++stage) {
    const PackedStage next = cascade.packed_stages[min(stage + 1, end_stage - 1)];
    const SparseList list(tile, stage);
    const SparseList survivors(tile, stage + 1);
    survivors.clear();
    add_votes<Stages, kWarpCount>(cascade, tile, packed, list, count, warp);
    __syncthreads();
    if (lanes_where(active) != 0) {
      if (active) votes += std::exchange(list.votes(index), 0);
      active = settle_votes(cascade, stage, packed, window, active, votes);
      if (active) index = survivors.push(window);
    }
    __syncthreads();
    count = from_lane(0, survivors.count());
    packed = next;
  }
  return {count, active, window, votes};
}

// After the stages that votes decide, one thread calls `take(window, score)` for each hit.
template <int kWarpCount, class Take>
HAAR_DEVICE void score_survivors(const CascadeTextures& cascade, const Tile& tile,
                                 const SparseOutcome& outcome, Take take) {
  if (cascade.score_of_vote != 0) {
    if (outcome.passed) take(outcome.window, outcome.votes * cascade.score_of_vote);
    return;
  }
  for (int i = warp_index(); i < outcome.survivors; i += kWarpCount) {
    const Window window = SparseList(tile, cascade.voted_stage_count).window(i);
    double score = 0;
    if (warp_passes_from(cascade, cascade.voted_stage_count, window, score) && lane_index() == 0)
      take(window, score);
  }
}

}  // namespace haar::kernels::cuda
