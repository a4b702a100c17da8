// A tile is a block of one level's windows. One thread block builds its integrals and scans it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "cascade/tables.hpp"
#include "kernels/cuda/tuning.hpp"
#include "kernels/pixel_arithmetic.hpp"
#include "kernels/rounding.hpp"
#include "kernels/types.hpp"

namespace haar::kernels::cuda {

HAAR_HOST_DEVICE constexpr int tile_columns(int step) {
  return step == 1 ? kTileColumnsAtStep1 : kTileColumnsAtStep2;
}

// What a tile must hold for a cascade.
struct TileNeeds {
  int window_width;
  int window_height;
  bool tilted;
  bool contrast;
  bool votes;  // Those that each window carries from stage to stage.

  bool operator==(const TileNeeds&) const = default;
};

inline TileNeeds needs_of(const model::Tables& cascade) {
  return {cascade.window_width, cascade.window_height, cascade.has_tilted,
          cascade.kind == model::FeatureKind::haar, has_chains(cascade)};
}

// Where a tile's planes lie, in words: the upright integral, the tilted one, a row of sums of squares
// for each row of windows, and a row of votes for each. At step 2 a row has its even columns first and then
// its odd ones, so that neighbouring windows read neighbouring words at either step. The windows' norms
// replace their squares, and at step 2 their votes replace the odd ones.
struct TileLayout {
  int step;
  int rows;  // Of windows.
  int odd_columns_offset;
  int pitch;  // Odd, so that the rows of a column fall in different banks.
  int tilted_offset;
  int squares_offset;
  int votes_offset;
  int words;

  [[nodiscard]] HAAR_HOST_DEVICE constexpr int offset(int x, int y) const {
    const int shift = step - 1;
    return y * pitch + (x & shift) * odd_columns_offset + (x >> shift);
  }
};

// The integral values along one axis of so many windows, padded to whole batches.
HAAR_HOST_DEVICE constexpr int integral_length(int windows, int step, int window_length) {
  return round_up((windows - 1) * step + window_length + 1, kIntegralBatch);
}

HAAR_HOST_DEVICE constexpr TileLayout make_tile_layout(const TileNeeds& needs, int step, int rows) {
  const int width = integral_length(tile_columns(step), step, needs.window_width);
  const int odd_columns_offset = step == 1 ? 0 : round_up(width / 2, kLanes / 2);
  const int pitch = (odd_columns_offset + width / step) | 1;
  const int plane_words = pitch * integral_length(rows, step, needs.window_height);
  const int squares_offset = needs.tilted ? 2 * plane_words : plane_words;
  const int end_of_squares = squares_offset + (needs.contrast ? rows * pitch : 0);
  const bool votes_need_room = needs.votes && (step == 1 || !needs.contrast);
  return {.step = step,
          .rows = rows,
          .odd_columns_offset = odd_columns_offset,
          .pitch = pitch,
          .tilted_offset = plane_words,
          .squares_offset = squares_offset,
          .votes_offset = votes_need_room ? end_of_squares : squares_offset + odd_columns_offset,
          .words = end_of_squares + (votes_need_room ? rows * pitch : 0)};
}

// What every column of a tile does at one row.
struct alignas(16) RowRecipe {
  int source_row;  // The upper of the two to blend.
  int weight;
  // The offsets in bytes of the sums of squares that begin and end here; negative if none do.
  int opens_squares;
  int closes_squares;
};

// A queue holds a window's number in its tile: `row * tile_columns + column`.
using QueueEntry = std::uint16_t;

struct alignas(8) SparseWindow {
  int origin;
  float norm;
};

// A number for each lane, which the whole block adds to. Three sets take turns, so that one barrier a turn is
// enough: while one is read and the next is filled, the third is cleared.
using LaneCounters = std::array<std::array<int, kLanes>, 3>;

// The start of a block's shared memory. The queues follow it, and then the planes if they fit.
struct alignas(16) BlockState {
  std::array<std::array<SparseWindow, kLanes>, kWarps> sparse_windows;
  LaneCounters queue_lengths;
  LaneCounters team_sums;
};

// Two sets of queues that each hold every window. Before the scan, the row recipes use the room.
HAAR_HOST_DEVICE constexpr int queue_bytes(const TileLayout& layout) {
  const int for_queues = 2 * layout.rows * tile_columns(layout.step) * static_cast<int>(sizeof(QueueEntry));
  const int for_recipes = layout.tilted_offset / layout.pitch * static_cast<int>(sizeof(RowRecipe));
  return std::max(for_queues, for_recipes);
}

// The tiles of one cascade on one device.
struct TilePlan {
  std::array<TileLayout, 2> layouts;  // By step, less one.
  bool planes_in_shared_memory;
  int shared_bytes;

  [[nodiscard]] HAAR_HOST_DEVICE constexpr int plane_words() const {
    return std::max(layouts[0].words, layouts[1].words);
  }
};

struct SharedMemoryLimits {
  int per_processor;
  int per_block;
  int reserved_per_block;
};

[[nodiscard]] TilePlan plan_tiles(const TileNeeds& needs, const SharedMemoryLimits& limits);

}  // namespace haar::kernels::cuda
