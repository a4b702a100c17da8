// Stages for any cascade, straight from its tables. This is also the pattern for the quicker kinds:
//   state_constants(tile)                    restates what is fixed for this kind, for the compiler to use
//   passes(cascade, stage, window, active)   each lane's verdict on its own window; the whole warp calls
//   least_busy_lanes(stage)                  below this, lanes should share a window instead
//   node_count(cascade, stage)               how many lanes could then be used
#pragma once

#include "kernels/cuda/tile.cuh"
#include "kernels/window_arithmetic.hpp"

namespace haar::kernels::cuda {

// `stage_sum` of the window that all lanes hold. They take a tree each, then add in file order.
HAAR_DEVICE double warp_stage_sum(const CascadeTextures& cascade, const model::Stage& stage,
                                  const Window& window) {
  constexpr int kTermsInFlight = 8;
  double sum = 0;
#pragma unroll 1
  for (int first = 0; first < stage.tree_count; first += kLanes) {
    const int tree = first + lane_index();
    const float leaf = tree < stage.tree_count ? tree_leaf(cascade, stage.first_tree + tree, window) : 0;
#pragma unroll 1
    for (int lane = 0; lane < min(kLanes, stage.tree_count - first); lane += kTermsInFlight) {
#pragma unroll
      for (int i = 0; i < kTermsInFlight; ++i) sum += from_lane(lane + i, leaf);
    }
  }
  return sum;
}

// Each lane's verdict from its sum of votes. The warp settles the rare sums that prove nothing.
HAAR_DEVICE bool votes_pass(const CascadeTextures& cascade, int stage_index, const Window& window,
                            bool active, int votes, model::VoteBounds bounds) {
  bool passes = active && votes >= bounds.reject_below;
  for (unsigned doubtful = lanes_where(passes && votes < bounds.accept_from); doubtful != 0;
       doubtful &= doubtful - 1) {
    const int lane = lowest_lane(doubtful);
    const model::Stage stage = cascade.stages[stage_index];
    const double sum = warp_stage_sum(cascade, stage, window.of_lane(lane));
    if (lane == lane_index()) passes = sum >= stage.threshold;
  }
  return passes;
}

struct ExactStages {
  static constexpr bool kHasSparseForm = false;

  HAAR_DEVICE static void state_constants(Tile& /*tile*/) {}

  HAAR_DEVICE static bool passes(const CascadeTextures& cascade, int stage_index, const Window& window,
                                 bool active) {
    const model::Stage stage = cascade.stages[stage_index];
    return active && stage_sum(cascade, stage, window) >= stage.threshold;
  }

  HAAR_DEVICE static int least_busy_lanes(int /*stage*/) { return kLeastBusyLanesExact; }
  HAAR_DEVICE static int node_count(const CascadeTextures& cascade, int stage) {
    return cascade.stages[stage].tree_count;
  }
};

}  // namespace haar::kernels::cuda
