#include "kernels/cuda/plan/tile_layout.hpp"

#include <optional>

namespace haar::kernels::cuda {
namespace {

int shared_bytes(const TileLayout& layout, bool with_planes) {
  const int plane_bytes = with_planes ? layout.words * static_cast<int>(sizeof(std::uint32_t)) : 0;
  return static_cast<int>(sizeof(BlockState)) + queue_bytes(layout) + plane_bytes;
}

TilePlan make_plan(const TileLayout& step_1, const TileLayout& step_2, bool with_planes) {
  return {.layouts = {step_1, step_2},
          .planes_in_shared_memory = with_planes,
          .shared_bytes = std::max(shared_bytes(step_1, with_planes), shared_bytes(step_2, with_planes))};
}

std::optional<TileLayout> tallest_layout(const TileNeeds& needs, int step, int budget) {
  for (int rows = kMostTileRows; rows >= kLeastTileRows; --rows) {
    const TileLayout layout = make_tile_layout(needs, step, rows);
    if (shared_bytes(layout, true) <= budget) return layout;
  }
  return std::nullopt;
}

}  // namespace

// Several blocks on a multiprocessor fill one another's waits, but their tiles are lower. Take the most
// blocks whose tiles are not mostly the margin that the last row of windows needs.
TilePlan plan_tiles(const TileNeeds& needs, const SharedMemoryLimits& limits) {
  for (int blocks = kMostBlocksPerProcessor; blocks >= 1; --blocks) {
    const int budget = std::min(limits.per_block, limits.per_processor / blocks - limits.reserved_per_block);
    const std::optional<TileLayout> step_1 = tallest_layout(needs, 1, budget);
    const std::optional<TileLayout> step_2 = tallest_layout(needs, 2, budget);
    if (step_1 && step_2 && (blocks == 1 || 3 * step_2->rows >= needs.window_height)) {
      return make_plan(*step_1, *step_2, true);
    }
  }
  return make_plan(make_tile_layout(needs, 1, kMostTileRows), make_tile_layout(needs, 2, kMostTileRows),
                   false);
}

}  // namespace haar::kernels::cuda
