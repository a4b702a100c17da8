// Stages for any cascade, straight from its tables. This is also the pattern for the quicker kinds:
//   state_constants(tile)                   restates what is fixed for this kind, for the compiler to use
//   passes(cascade, stage, window,          each lane's verdict on its own window; the whole warp calls. It
//          active, votes)                   turns the votes that a window carries in into those it carries on
//   least_busy_lanes(stage)                 below this, lanes should share a window instead
//   node_count(cascade, stage)              how many lanes could then be used
//   kCompiledStages                         so many first stages are named by a `FixedStage`, not an `int`
#pragma once

#include <type_traits>

#include "kernels/cuda/tile.cuh"
#include "kernels/window_arithmetic.hpp"

namespace haar::kernels::cuda {

template <int kStage>
using FixedStage = std::integral_constant<int, kStage>;

// Adds the leaves of some trees to `sum`, for the window that all lanes hold. They take a tree each, then add
// in file order.
HAAR_DEVICE double warp_add_trees(const CascadeTextures& cascade, int first_tree, int end_tree,
                                  const Window& window, double sum) {
  constexpr int kTermsInFlight = 8;
#pragma unroll 1
  for (int first = first_tree; first < end_tree; first += kLanes) {
    const int tree = first + lane_index();
    const float leaf = tree < end_tree ? tree_leaf(cascade, tree, window) : 0;
#pragma unroll 1
    for (int lane = 0; lane < min(kLanes, end_tree - first); lane += kTermsInFlight) {
#pragma unroll
      for (int i = 0; i < kTermsInFlight; ++i) sum += from_lane(lane + i, leaf);
    }
  }
  return sum;
}

// Whether the window that all lanes hold passes the remaining stages. The last one's exact sum is its
// `score`.
HAAR_DEVICE bool warp_passes_from(const CascadeTextures& cascade, int first_stage, const Window& window,
                                  double& score) {
  model::Stage previous{.first_tree = -1, .tree_count = 0, .first_node = 0, .threshold = 0};
  for (int i = first_stage; i < cascade.stage_count; ++i) {
    const model::Stage stage = cascade.stages[i];
    const bool resumes = continues(stage, previous);
    score = warp_add_trees(cascade, resumes ? end_tree(previous) : stage.first_tree, end_tree(stage), window,
                           resumes ? score : 0);
    if (score < stage.threshold) return false;
    previous = stage;
  }
  return true;
}

// Each lane's verdict from its sum of votes. The warp settles the rare sums that prove nothing.
HAAR_DEVICE bool votes_pass(const CascadeTextures& cascade, int stage_index, const Window& window,
                            bool active, int votes, VoteBounds bounds) {
  bool passes = active && votes >= bounds.reject_below;
  if (bounds.reject_below == bounds.accept_from) return passes;
  for (unsigned doubtful = lanes_where(passes && votes < bounds.accept_from); doubtful != 0;
       doubtful &= doubtful - 1) {
    const int lane = lowest_lane(doubtful);
    const model::Stage stage = cascade.stages[stage_index];
    const double sum = warp_add_trees(cascade, stage.first_tree, end_tree(stage), window.of_lane(lane), 0);
    if (lane == lane_index()) passes = sum >= stage.threshold;
  }
  return passes;
}

struct ExactStages {
  static constexpr bool kHasSparseForm = false;
  static constexpr int kCompiledStages = 0;

  HAAR_DEVICE static void state_constants(Tile& /*tile*/) {}

  HAAR_DEVICE static bool passes(const CascadeTextures& cascade, int stage_index, const Window& window,
                                 bool active, int& /*votes*/) {
    const model::Stage stage = cascade.stages[stage_index];
    return active && stage_sum(cascade, stage, window) >= stage.threshold;
  }

  HAAR_DEVICE static int least_busy_lanes(int /*stage*/) { return kLeastBusyLanesExact; }
  HAAR_DEVICE static int node_count(const CascadeTextures& cascade, int stage) {
    return cascade.stages[stage].tree_count;
  }
};

}  // namespace haar::kernels::cuda
