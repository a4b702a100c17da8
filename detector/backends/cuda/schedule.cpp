#include "detector/backends/cuda/schedule.hpp"

#include <algorithm>

#include "kernels/pixel_arithmetic.hpp"
#include "kernels/rounding.hpp"

namespace haar::gpu {
namespace {

namespace cuda = kernels::cuda;

std::int64_t most_tiles_per_launch(const Workload& workload) {
  const cuda::TilePlan& plan = workload.plan;
  const std::int64_t windows = std::min(
      cuda::kMostWindowsPerLaunch, cuda::kMostWorkPerProcessor * workload.processors / workload.most_work);
  const auto windows_of = [](const cuda::TileLayout& layout) {
    return layout.rows * cuda::tile_columns(layout.step);
  };
  const std::int64_t tiles = std::max<std::int64_t>(
      workload.processors, windows / std::max(windows_of(plan.layouts[0]), windows_of(plan.layouts[1])));
  if (plan.planes_in_shared_memory) return tiles;
  const std::size_t tile_bytes = plan.plane_words() * sizeof(std::uint32_t);
  return std::min(tiles, static_cast<std::int64_t>(cuda::kMostPlaneBytesPerLaunch / tile_bytes));
}

cuda::TiledLevel cut_into_tiles(Size image, const kernels::Level& level, int index, int most_rows) {
  return {.ratio_x = kernels::resize_ratio(image.width, level.width),
          .ratio_y = kernels::resize_ratio(image.height, level.height),
          .first_tile = 0,
          .index = index,
          .step = level.step,
          .columns = level.columns,
          .first_row = 0,
          .end_row = level.rows,
          .tile_rows = divide_up(level.rows, divide_up(level.rows, most_rows)),
          .tiles_across = divide_up(level.columns, cuda::tile_columns(level.step))};
}

int tile_count(const cuda::TiledLevel& level) {
  return level.tiles_across * divide_up(level.end_row - level.first_row, level.tile_rows);
}

// Small levels go first. They hold most hits, and a tile with hits that started last would end late.
std::vector<cuda::TiledLevel> tiled_levels(Size image, std::span<const kernels::Level> levels,
                                           const Workload& workload, bool runs_alone) {
  std::vector<cuda::TiledLevel> tiled;
  tiled.reserve(levels.size());
  double room_for_low_tiles = cuda::kLowTilesPerBlock * cuda::kMostBlocksPerProcessor * workload.processors;
  for (const kernels::Level& level : levels) {
    const auto index = static_cast<int>(tiled.size());
    const int full_rows = workload.plan.layouts[level.step - 1].rows;
    tiled.push_back(cut_into_tiles(image, level, index, full_rows));
    room_for_low_tiles -= tile_count(tiled.back());
    if (!runs_alone || room_for_low_tiles < 0) continue;
    const double share = level.step == 1 ? cuda::kLowTileShareAtStep1 : cuda::kLowTileShareAtStep2;
    tiled.back() =
        cut_into_tiles(image, level, index, std::max(cuda::kLeastTileRows, round_to_int(full_rows * share)));
  }
  std::ranges::reverse(tiled);
  return tiled;
}

// Takes from `rest` the rows of tiles that need only the image's rows above `band_end`.
cuda::TiledLevel take_band(cuda::TiledLevel& rest, int band_end, int image_height, int window_height) {
  cuda::TiledLevel taken = rest;
  while (rest.first_row < rest.end_row) {
    const int end_row = std::min(rest.first_row + rest.tile_rows, rest.end_row);
    const int last_pixel_row = (end_row - 1) * rest.step + window_height - 1;
    if (kernels::resize_tap(last_pixel_row, rest.ratio_y, image_height).index + 1 >= band_end) break;
    rest.first_row = end_row;
  }
  taken.end_row = rest.first_row;
  return taken;
}

void append(Schedule& schedule, cuda::TiledLevel level, int band, int most_tiles) {
  if (tile_count(level) == 0) return;
  level.first_tile = schedule.tile_count;
  schedule.levels.push_back(level);
  for (int left = tile_count(level); left > 0;) {
    const auto is_closed = [&](const TileRange& launch) {
      return launch.band != band || launch.tile_count == most_tiles ||
             launch.level_count == cuda::kMostLevelsPerLaunch;
    };
    if (schedule.launches.empty() || is_closed(schedule.launches.back())) {
      schedule.launches.push_back(
          {band, schedule.tile_count, 0, static_cast<int>(schedule.levels.size()) - 1, 0});
    }
    TileRange& launch = schedule.launches.back();
    const int taken = std::min(left, most_tiles - launch.tile_count);
    launch.tile_count += taken;
    ++launch.level_count;
    schedule.tile_count += taken;
    schedule.most_tiles = std::max(schedule.most_tiles, launch.tile_count);
    left -= taken;
  }
}

std::int64_t nodes_before_hand_over(const Workload& workload, std::int64_t tile_count) {
  const std::int64_t nodes =
      std::max(cuda::kLeastNodesBeforeHandOver, cuda::kNodesBeforeHandOverPerTile * tile_count) /
      (workload.is_lbp ? cuda::kHaarNodesPerLbpNode : 1);
  return cuda::kUsualHitsOfTile * workload.slot_count < nodes ? cuda::kNoHandOver : nodes;
}

}  // namespace

Schedule make_schedule(Size image, std::span<const kernels::Level> levels, const Workload& workload,
                       std::span<const int> band_ends, bool runs_alone) {
  const auto most_tiles = static_cast<int>(most_tiles_per_launch(workload));
  std::vector<cuda::TiledLevel> unscheduled = tiled_levels(image, levels, workload, runs_alone);
  Schedule schedule;
  schedule.levels.reserve(levels.size() * band_ends.size());
  for (int band = 0; band < std::ssize(band_ends); ++band) {
    const bool is_last = band + 1 == std::ssize(band_ends);
    for (cuda::TiledLevel& rest : unscheduled) {
      append(schedule,
             is_last ? rest : take_band(rest, band_ends[band], image.height, workload.window_height), band,
             most_tiles);
    }
  }
  schedule.nodes_before_hand_over = nodes_before_hand_over(workload, schedule.tile_count);
  return schedule;
}

}  // namespace haar::gpu
