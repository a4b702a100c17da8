// The kernels' arguments and launchers. A launcher only enqueues: it neither allocates nor waits.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>

#include "cascade/tables.hpp"
#include "kernels/cuda/plan/packed_cascade.hpp"
#include "kernels/cuda/plan/tile_layout.hpp"
#include "kernels/cuda/texture.hpp"
#include "kernels/types.hpp"

namespace haar::kernels::cuda {

// `model::Tables` and `PackedCascade`, bound to textures.
struct CascadeTextures {
  model::FeatureKind kind;
  Method method;
  int compiled_cascade;
  TileNeeds needs;
  int stage_count;
  int voted_stage_count;  // Later stages are left to a warp's exact sums.
  int slot_count;
  double score_of_vote;
  std::int64_t least_spread;

  Texture<model::Stage> stages;
  Texture<int> roots;
  Texture<model::Node> nodes;
  Texture<float> leaves;
  Texture<model::Rect> rects;
  Texture<model::Weights> weights;
  Texture<std::uint32_t> subsets;

  Texture<PackedStage> packed_stages;
  Texture<PackedHaarNode> haar_nodes;
  Texture<Path> paths;
  Texture<PackedLbpStump> lbp_stumps;
};

// A level's windows from `first_row` on, cut into tiles that are numbered row by row from `first_tile`.
struct TiledLevel {
  double ratio_x;
  double ratio_y;
  std::int64_t first_tile;
  int index;
  int step;
  int columns;
  int first_row;
  int end_row;
  int tile_rows;
  int tiles_across;
};

// How a row of a tile ends, for the skip rule in the tile to its right.
enum class RowEnd : std::uint8_t { no_skip, skip, all_rejected };

// A window that passed every stage. If only first-stage rejects lie before it in its tile, the tiles to
// the left decide whether the skip rule drops it.
struct Candidate {
  Hit hit;
  std::int64_t row_end;  // Its own row's.
  int deciding_tiles;
  bool skipped_by_own_tile;
};

struct FrameCounters {
  unsigned long long candidates = 0;  // Past the capacity, the frame has to run again.
  unsigned long long hits = 0;
  bool has_invalid_samples = false;
};

// What a frame's tiles leave in device memory.
struct ScanOutput {
  FrameCounters* counters;
  Candidate* candidates;
  std::size_t capacity;
  RowEnd* row_ends;  // `kMostTileRows` for each tile.
};

// Consecutive tiles of a frame, and the levels that they belong to.
struct ScanLaunch {
  CascadeTextures cascade;
  TilePlan plan;
  GreyPlane image;
  ScanOutput output;
  std::uint32_t* planes;  // `plan.plane_words()` for each tile, unless they are in shared memory.
  std::int64_t first_tile;
  int tile_count;
  int level_count;
  std::array<TiledLevel, kMostLevelsPerLaunch> levels;
};

// A frame's results, in pinned host memory.
struct HostOutput {
  FrameCounters* counters;
  Hit* hits;  // With room for every candidate.
};

// Lets the cascade's kernel use up to so much shared memory on the current device.
[[nodiscard]] cudaError_t prepare_scan(const CascadeTextures& cascade, const TilePlan& plan,
                                       int most_shared_bytes);

[[nodiscard]] cudaError_t launch_grey(const Pixels& image, const Plane<std::uint8_t>& grey,
                                      FrameCounters* counters, cudaStream_t stream);
[[nodiscard]] cudaError_t launch_scan(const ScanLaunch& launch, cudaStream_t stream);
[[nodiscard]] cudaError_t launch_publish(const ScanOutput& output, const HostOutput& host,
                                         cudaStream_t stream);

}  // namespace haar::kernels::cuda
