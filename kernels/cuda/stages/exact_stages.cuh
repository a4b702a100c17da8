// Stages for any cascade, straight from its tables. This is also the pattern for `PackedStages`:
//   kIsPacked                    whether the sparse stages can run them
//   state_constants(tile)        restates what is fixed for this kind, for the compiler to use
//   count(cascade), fetch(...)   the stages that this kind serves
//   passing_lanes(..., votes)    the verdicts on all lanes' windows; the whole warp calls. It turns the votes
//                                that a window carries in into those that it carries on
//   least_busy_lanes(index)      below this, lanes should share a window instead
//   node_count(stage)            how many lanes could then be used
#pragma once

#include "kernels/cuda/tile.cuh"
#include "kernels/window_arithmetic.hpp"

namespace haar::kernels::cuda {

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

struct ExactStages {
  static constexpr bool kIsPacked = false;
  using Stage = model::Stage;

  HAAR_DEVICE static void state_constants(Tile& /*tile*/) {}

  HAAR_DEVICE static int count(const CascadeTextures& cascade) { return cascade.stage_count; }
  HAAR_DEVICE static Stage fetch(const CascadeTextures& cascade, int index) { return cascade.stages[index]; }
  HAAR_DEVICE static int node_count(const Stage& stage) { return stage.tree_count; }
  HAAR_DEVICE static int least_busy_lanes(int /*index*/) { return kLeastBusyLanesExact; }

  template <bool kIsFirst>
  HAAR_DEVICE static unsigned passing_lanes(const CascadeTextures& cascade, int /*index*/, const Stage& stage,
                                            const Window& window, bool active, int& /*votes*/) {
    return lanes_where(active && stage_sum(cascade, stage, window) >= stage.threshold);
  }
};

}  // namespace haar::kernels::cuda
