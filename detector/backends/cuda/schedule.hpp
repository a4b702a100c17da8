// Cuts a frame's levels into tiles, and the tiles into launches.
#pragma once

#include <cstdint>
#include <haardetect/geometry.hpp>
#include <span>
#include <vector>

#include "kernels/cuda/launch.hpp"

namespace haar::gpu {

// What scheduling knows of a cascade on a device.
struct Workload {
  kernels::cuda::TilePlan plan;
  int window_height;
  std::int64_t most_work;  // For one window, in node visits.
  int processors;
  int slot_count;
  bool is_lbp;
};

struct TileRange {
  int band;
  std::int64_t first_tile;
  int tile_count;
  int first_level;  // Of `Schedule::levels`.
  int level_count;
};

struct Schedule {
  std::vector<kernels::cuda::TiledLevel> levels;
  std::vector<TileRange> launches;  // One a band, unless the frame is huge.
  std::int64_t tile_count = 0;
  int most_tiles = 0;  // Of one launch.
  std::int64_t nodes_before_hand_over = kernels::cuda::kNoHandOver;
};

// `band_ends` are ascending rows of the image, the last one its height. A band's tiles need no later rows.
[[nodiscard]] Schedule make_schedule(Size image, std::span<const kernels::Level> levels,
                                     const Workload& workload, std::span<const int> band_ends,
                                     bool runs_alone);

}  // namespace haar::gpu
