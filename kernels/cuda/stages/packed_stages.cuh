// Stages from the tables of "kernels/cuda/plan/packed_cascade.hpp".
#pragma once

#include "kernels/cuda/stages/exact_stages.cuh"

namespace haar::kernels::cuda {

// Judges a window by all its votes so far, and leaves those that it carries on.
template <class Stage>
HAAR_DEVICE bool settle_votes(const CascadeTextures& cascade, int stage_index, const Stage& stage,
                              const Window& window, bool active, int& votes) {
  const bool passes = votes_pass(cascade, stage_index, window, active, votes, stage.bounds);
  if (!stage.keeps_votes) votes = 0;
  return passes;
}

struct PackedLbpStages : ExactStages {
  HAAR_DEVICE static void state_constants(Tile& tile) { tile.needs.tilted = tile.needs.contrast = false; }

  HAAR_DEVICE static bool passes(const CascadeTextures& cascade, int stage_index, const Window& window,
                                 bool active, int& votes) {
    const PackedStage stage = cascade.packed_stages[stage_index];
    const int copy = lbp_copy(window.layout->step) * cascade.slot_count;
    // Each stump is fetched while the one before is at work.
    PackedLbpStump next = cascade.lbp_stumps[copy + stage.first_slot];
#pragma unroll 3
    for (int slot = stage.first_slot; slot < stage.first_slot + stage.slot_count; ++slot) {
      const PackedLbpStump stump = next;
      next = cascade.lbp_stumps[copy + min(slot + 1, cascade.slot_count - 1)];
      const int code = lbp_code([&](int x, int y) {
        return window.at(stump.top_words + y * stump.row_step_words, stump.column_bytes[x]);
      });
      if (lbp_code_goes_left(cascade, slot, code)) votes += stump.left_vote;
    }
    return settle_votes(cascade, stage_index, stage, window, active, votes);
  }
};

HAAR_DEVICE bool feature_goes_left(std::uint32_t feature, float threshold, const Window& window) {
  return static_cast<float>(static_cast<int>(feature)) * window.norm < threshold;
}

// The sum of a node's terms from `kBegin` up to `kEnd`.
template <int kBegin, int kEnd>
HAAR_DEVICE std::uint32_t sum_terms(const PackedHaarNode& node, const Window& window) {
  std::uint32_t sum = 0;
#pragma unroll
  for (int i = kBegin; i < kEnd; ++i) sum += weight_of(node.terms[i]) * window.at(0, bytes_of(node.terms[i]));
  return sum;
}

HAAR_DEVICE bool packed_goes_left(const PackedHaarNode& node, const Window& window) {
  return feature_goes_left(sum_terms<0, kMaxCorners>(node, window), node.threshold, window);
}

// `gone_left` has a bit for each slot of the node's batch; only those of its ancestors count.
HAAR_DEVICE int node_vote(const PackedHaarNode& node, bool goes_left, const Path& path, unsigned gone_left) {
  if ((gone_left & path.ancestors) != path.gone_left) return 0;
  return goes_left ? node.left_vote : node.right_vote;
}

template <bool kTrees>
struct PackedHaarStages {
  static constexpr bool kHasSparseForm = true;
  static constexpr int kCompiledStages = 0;
  static constexpr bool kHasTrees = kTrees;

  HAAR_DEVICE static void state_constants(Tile& tile) { tile.needs.contrast = true; }

  HAAR_DEVICE static Path path(const CascadeTextures& cascade, int slot) {
    return kTrees ? cascade.paths[slot] : Path{};
  }

  HAAR_DEVICE static int own_votes(const CascadeTextures& cascade, const PackedStage& stage,
                                   const Window& window) {
    constexpr int kUsualTerms = 6;  // Those of an edge feature.
    const int copy = haar_copy(window.layout->step, Lanes::take_windows) * cascade.slot_count;
    int sum = 0;
    unsigned gone_left = 0;
#pragma unroll 2
    for (int slot = stage.first_slot; slot < stage.first_slot + stage.slot_count; ++slot) {
      const PackedHaarNode node = cascade.haar_nodes[copy + slot];
      std::uint32_t feature = sum_terms<0, kUsualTerms>(node, window);
      if (node.terms[kUsualTerms] != 0) feature += sum_terms<kUsualTerms, kMaxCorners>(node, window);
      const bool goes_left = feature_goes_left(feature, node.threshold, window);
      sum += node_vote(node, goes_left, path(cascade, slot), gone_left);
      const unsigned bit = 1U << (slot % kLanes);
      gone_left = goes_left ? gone_left | bit : gone_left & ~bit;
    }
    return sum;
  }

  HAAR_DEVICE static bool passes(const CascadeTextures& cascade, int stage_index, const Window& window,
                                 bool active, int& votes) {
    const PackedStage stage = cascade.packed_stages[stage_index];
    votes += own_votes(cascade, stage, window);
    return settle_votes(cascade, stage_index, stage, window, active, votes);
  }

  HAAR_DEVICE static int least_busy_lanes(int /*stage*/) { return kLeastBusyLanesPacked; }
  HAAR_DEVICE static int node_count(const CascadeTextures& cascade, int stage) {
    return cascade.packed_stages[stage].slot_count;
  }
};

}  // namespace haar::kernels::cuda
