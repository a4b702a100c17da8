// Stages from the tables of "kernels/cuda/plan/packed_cascade.hpp".
#pragma once

#include <array>

#include "kernels/cuda/stages/exact_stages.cuh"
#include "kernels/cuda/stages/nodes.cuh"

namespace haar::kernels::cuda {

// Judges each lane's window by all its votes so far, and leaves those that it carries on. Returns the lanes
// that pass. The warp settles the rare sums that prove nothing.
HAAR_DEVICE unsigned settle_votes(const CascadeTextures& cascade, int index, const PackedStage& stage,
                                  const Window& window, bool active, int& votes) {
  unsigned passing = lanes_where(active && votes >= stage.bounds.reject_below);
  for (unsigned doubtful = passing & lanes_where(votes < stage.bounds.accept_from); doubtful != 0;
       doubtful &= doubtful - 1) {
    const int lane = lowest_lane(doubtful);
    const model::Stage exact = cascade.stages[index];
    const double sum = warp_add_trees(cascade, exact.first_tree, end_tree(exact), window.of_lane(lane), 0);
    passing &= ~(lanes_where(sum < exact.threshold) & 1U << lane);
  }
  votes *= stage.keeps_votes;
  return passing;
}

// In place of `Compiled`, for a kernel that serves any cascade.
struct NotCompiled {
  HAAR_DEVICE static void state_constants(Tile& /*tile*/) {}
  HAAR_DEVICE static bool has_trees() { return true; }
  HAAR_DEVICE static bool has_stage(int /*stage*/) { return false; }
  template <bool kIsFirst>
  HAAR_DEVICE static int votes(const CascadeTextures& /*cascade*/, const Window& /*window*/, int /*stage*/) {
    return 0;
  }
};

template <class Node, class FirstStages = NotCompiled>
struct PackedStages {
  static constexpr bool kIsPacked = true;
  using Stage = PackedStage;
  using LaneNode = Node;

  HAAR_DEVICE static void state_constants(Tile& tile) {
    tile.needs.contrast = Node::kIsHaar;
    tile.needs.tilted &= Node::kIsHaar;
    FirstStages::state_constants(tile);
  }

  HAAR_DEVICE static int count(const CascadeTextures& cascade) { return cascade.packed_stage_count; }
  HAAR_DEVICE static Stage fetch(const CascadeTextures& cascade, int index) {
    return cascade.packed_stages[index];
  }
  HAAR_DEVICE static int node_count(const Stage& stage) { return static_cast<int>(stage.slot_count); }
  HAAR_DEVICE static int least_busy_lanes(int index) {
    return FirstStages::has_stage(index) ? kLeastBusyLanesCompiled : kLeastBusyLanesPacked;
  }

  // The lane's node of the batch that begins at a slot.
  HAAR_DEVICE static auto fetch_batch(const CascadeTextures& cascade, const Tile& tile, int slot) {
    return Node::fetch(cascade, tile.step(), Sharing::by_node, slot + lane_index());
  }

  // Runs a batch on some windows. A lane adds to its votes those of the window at `own_rank`.
  HAAR_DEVICE static void add_batch(const CascadeTextures& cascade, const Tile& tile, const Node& node,
                                    const SparseWindow* windows, int count, int own_rank, unsigned& votes) {
    int next = 0;
#pragma unroll 1
    for (; next + kSparseWindowsInFlight <= count; next += kSparseWindowsInFlight)
      vote_on<kSparseWindowsInFlight>(cascade, tile, node, windows + next, own_rank - next, votes);
#pragma unroll 1
    for (; next < count; ++next) vote_on<1>(cascade, tile, node, windows + next, own_rank - next, votes);
  }

  template <bool kIsFirst>
  HAAR_DEVICE static unsigned passing_lanes(const CascadeTextures& cascade, int index, const Stage& stage,
                                            const Window& window, bool active, int& votes) {
    votes += FirstStages::has_stage(index) ? FirstStages::template votes<kIsFirst>(cascade, window, index)
                                           : table_votes(cascade, stage, window);
    return settle_votes(cascade, index, stage, window, active, votes);
  }

 private:
  HAAR_DEVICE static int table_votes(const CascadeTextures& cascade, const Stage& stage,
                                     const Window& window) {
    int sum = 0;
    unsigned gone_left = 0;
#pragma unroll 2
    for (int slot = stage.first_slot; slot < stage.first_slot + node_count(stage); ++slot) {
      const Node node(Node::fetch(cascade, window.layout->step, Sharing::by_window, slot));
      const bool goes_left = node.template goes_left<Sharing::by_window>(cascade, window);
      gone_left = gone_left >> 1 | (goes_left ? 1U << Path::kOwnBit : 0);
      if (FirstStages::has_trees() ? (gone_left & node.path.nodes) == node.path.gone_left : goes_left)
        sum += node.vote;
    }
    return sum;
  }

  // All the windows' loads come before the first warp-wide step, so that they overlap.
  template <int kWindows>
  HAAR_DEVICE static void vote_on(const CascadeTextures& cascade, const Tile& tile, const Node& node,
                                  const SparseWindow* windows, int own_rank, unsigned& votes) {
    std::array<bool, kWindows> goes_left;
#pragma unroll
    for (int i = 0; i < kWindows; ++i)
      goes_left[i] = node.template goes_left<Sharing::by_node>(cascade, tile.window(windows[i]));
    const auto by_lane = [](unsigned bits) {
      return __funnelshift_l(bits, bits, lane_index() - Path::kOwnBit);
    };
#pragma unroll
    for (int i = 0; i < kWindows; ++i) {
      const bool counts = FirstStages::has_trees() ? (lanes_where(goes_left[i]) & by_lane(node.path.nodes)) ==
                                                         by_lane(node.path.gone_left)
                                                   : goes_left[i];
      const int sum = warp_sum(counts ? node.vote : 0);
      if (own_rank == i) votes += sum;
    }
  }
};

}  // namespace haar::kernels::cuda
