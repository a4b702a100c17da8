// The kernels' arguments and launchers. A launcher only enqueues: it neither allocates nor waits.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>
#include <limits>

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
  int builtin_code;  // As from `find_builtin_code`.
  TileNeeds needs;
  int stage_count;
  int packed_stage_count;  // Later stages are left to a warp's exact sums.
  int first_long_stage;
  int slot_count;
  Scoring scoring;
  std::int64_t least_spread;

  Texture<model::Stage> stages;
  Texture<int> roots;
  Texture<model::Node> nodes;
  Texture<float> leaves;
  Texture<model::Rect> rects;
  Texture<model::Weights> weights;
  Texture<std::uint32_t> subsets;

  Texture<PackedStage> packed_stages;
  Texture<PackedHaarNode<kUsualCorners>> haar_nodes;
  Texture<PackedHaarNode<kMaxCorners>> wide_haar_nodes;
  Texture<PackedLbpNode> lbp_nodes;
  Texture<std::uint32_t> packed_subsets;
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

struct alignas(2) TileRow {
  std::uint8_t leading_rejects;  // By the first stage.
  RowEnd end;
};

// A window that passed every stage. If only first-stage rejects lie before it in its tile, the tiles to
// the left decide whether the skip rule drops it.
struct Candidate {
  Hit hit;
  std::int64_t row;  // Of `ScanOutput::rows`.
  int deciding_tiles;
  bool skipped_by_own_tile;
};

// Some windows of a tile that are still to take a stage and all later ones.
struct Parcel {
  struct Label {
    TiledLevel level;
    std::int64_t tile;
    int stage;
    unsigned lanes;  // Those that have such a window. It may be none.
  };

  Label label;
  std::array<SparseWindow, kLanes> windows;
  std::array<int, kLanes> votes;
};

struct FrameCounters {
  unsigned long long candidates = 0;  // Past the capacity, the frame has to run again.
  unsigned long long parcels = 0;     // Asked for. Tiles keep the windows of those past `kMostParcels`.
  unsigned long long hits = 0;
  bool has_invalid_samples = false;
};

// What a frame's tiles leave in device memory.
struct ScanOutput {
  FrameCounters* counters;
  Candidate* candidates;
  std::size_t capacity;
  Parcel* parcels;
  TileRow* rows;  // `kMostTileRows` for each tile.
};

inline constexpr std::int64_t kNoHandOver = std::numeric_limits<std::int64_t>::max();

// What all of a frame's tiles share.
struct ScanJob {
  CascadeTextures cascade;
  TilePlan plan;
  GreyPlane image;  // Its pitch fits an `int`.
  ScanOutput output;
  std::int64_t nodes_before_hand_over;
};

// Consecutive tiles of a frame, and the levels that they belong to.
struct ScanLaunch {
  ScanJob job;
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

// Lets the cascade's kernels use up to so much shared memory on the current device.
[[nodiscard]] cudaError_t prepare_scan(const CascadeTextures& cascade, const TilePlan& plan,
                                       int most_shared_bytes);

[[nodiscard]] cudaError_t launch_grey(const Pixels& image, const Plane<std::uint8_t>& grey,
                                      FrameCounters* counters, cudaStream_t stream);
[[nodiscard]] cudaError_t launch_scan(const ScanLaunch& launch, cudaStream_t stream);
[[nodiscard]] cudaError_t launch_parcels(const ScanJob& job, int blocks, cudaStream_t stream);
[[nodiscard]] cudaError_t launch_publish(const ScanOutput& output, const HostOutput& host,
                                         cudaStream_t stream);

}  // namespace haar::kernels::cuda
