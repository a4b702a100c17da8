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
  int node_count;
  int processors;
};

struct TileRange {
  std::int64_t first_tile;
  int tile_count;
  int first_level;  // Of `Schedule::levels`.
  int level_count;
};

struct Schedule {
  std::vector<kernels::cuda::TiledLevel> levels;
  std::vector<TileRange> launches;  // One, unless the frame is huge. None is larger than `most_tiles`.
  std::int64_t tile_count = 0;
  int most_tiles = 0;
};

[[nodiscard]] Schedule make_schedule(Size image, std::span<const kernels::Level> levels,
                                     const Workload& workload);

}  // namespace haar::gpu
