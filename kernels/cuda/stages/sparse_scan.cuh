// The stages of packed Haar cascades once few windows are left: a lane to a node. A warp fetches a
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

// A lane's part of a batch.
struct BatchNode {
  PackedHaarNode node;
  Path path;
};

template <class Stages>
HAAR_DEVICE BatchNode fetch_batch(const CascadeTextures& cascade, const Tile& tile, const PackedStage& stage,
                                  int batch) {
  const int slot = stage.first_slot + batch * kLanes + lane_index();
  return {cascade.haar_nodes[haar_copy(tile.step(), Lanes::take_nodes) * cascade.slot_count + slot],
          Stages::path(cascade, slot)};
}

// Warps share a stage's pairs of a batch and a window evenly, batch by batch. The batch that a warp starts
// with does not depend on the number of windows, so it can be fetched before that is known.
HAAR_DEVICE int first_batch(const PackedStage& stage, int warp) {
  return static_cast<int>(warp * divide_up<unsigned>(stage.slot_count, kLanes) / kWarps);
}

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

// Runs the warp's share of a stage. `ahead` is its `first_batch`.
template <class Stages>
HAAR_DEVICE void add_votes(const CascadeTextures& cascade, const Tile& tile, const PackedStage& stage,
                           const SparseList& list, int count, int warp, BatchNode ahead) {
  const unsigned pairs = divide_up<unsigned>(stage.slot_count, kLanes) * count;
  const auto first_pair = static_cast<int>(warp * pairs / kWarps);
  int pairs_left = static_cast<int>((warp + 1) * pairs / kWarps) - first_pair;
  int batch = first_batch(stage, warp);
  for (int next = first_pair - batch * count; pairs_left > 0; next = 0) {
    const auto [node, path] = ahead;
    const int end = min(count, next + pairs_left);
    pairs_left -= end - next;
    if (pairs_left > 0) ahead = fetch_batch<Stages>(cascade, tile, stage, ++batch);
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
    const int id = waiting.at(position);
    list.votes(list.push(queued_window(tile, id))) = queued_votes(tile, id);
  }
}

// Takes the windows queued for `stage` through the rest of the cascade. A thread judges the same window in
// every stage, and keeps the votes that it carries.
template <class Stages>
HAAR_DEVICE void run_sparse_stages(const ScanLaunch& launch, const Tile& tile, int stage) {
  static_assert(kMostSparseWindows <= kThreads, "a thread judges one window");
  const CascadeTextures& cascade = launch.cascade;
  const int end_stage = cascade.voted_stage_count;
  const int warp = warp_index();
  list_queued_windows(tile, stage);
  PackedStage packed = cascade.packed_stages[stage];
  BatchNode ahead = fetch_batch<Stages>(cascade, tile, packed, first_batch(packed, warp));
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
    add_votes<Stages>(cascade, tile, packed, list, count, warp, ahead);
    ahead = fetch_batch<Stages>(cascade, tile, next, first_batch(next, warp));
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

  if (cascade.score_of_vote != 0) {
    if (active) report(launch.output, tile, window, votes * cascade.score_of_vote);
    return;
  }
  for (int i = warp; i < count; i += kWarps)
    finish_window(launch, tile, SparseList(tile, end_stage).window(i), end_stage);
}

}  // namespace haar::kernels::cuda
