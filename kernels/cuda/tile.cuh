// The tile that a thread block works on, and its windows.
#pragma once

#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/warp.cuh"

namespace haar::kernels::cuda {

// A `Window` of "kernels/window_arithmetic.hpp".
struct Window {
  const std::uint32_t* planes;
  const TileLayout* layout;
  int origin;  // The offset of its top left corner.
  float norm;

  [[nodiscard]] HAAR_DEVICE std::uint32_t at(int offset) const { return planes[origin + offset]; }
  [[nodiscard]] HAAR_DEVICE std::uint32_t at_byte(std::uint32_t offset, int further_words = 0) const {
    return *reinterpret_cast<const std::uint32_t*>(
        reinterpret_cast<const std::byte*>(planes + origin + further_words) + offset);
  }
  [[nodiscard]] HAAR_DEVICE unsigned shared_address(int offset) const {
    return static_cast<unsigned>(__cvta_generic_to_shared(planes + origin + offset));
  }
  [[nodiscard]] HAAR_DEVICE std::uint32_t upright(int x, int y) const { return at(layout->offset(x, y)); }
  [[nodiscard]] HAAR_DEVICE std::uint32_t tilted(int x, int y) const {
    return at(layout->tilted_offset + layout->offset(x, y));
  }

  // The window that another lane of the warp holds.
  [[nodiscard]] HAAR_DEVICE Window of_lane(int lane) const {
    return {planes, layout, from_lane(lane, origin), from_lane(lane, norm)};
  }
};

struct Tile {
  const TiledLevel* level;
  TileNeeds needs;
  TileLayout layout;
  std::int64_t number;
  int tiles_to_left;
  int first_column;  // These four count windows.
  int first_row;
  int columns;
  int rows;

  BlockState* state;
  std::byte* queue_memory;
  std::uint32_t* planes;

  [[nodiscard]] HAAR_DEVICE int step() const { return layout.step; }
  [[nodiscard]] HAAR_DEVICE int row_pitch() const { return layout.step * layout.pitch; }

  // A row's sums of squares, which its windows' norms then replace.
  [[nodiscard]] HAAR_DEVICE std::uint32_t* squares(int row) const {
    return planes + (layout.squares_offset + layout.offset(0, row));
  }

  // Windows are numbered row by row.
  [[nodiscard]] HAAR_DEVICE int id_of(int column, int row) const {
    return row * tile_columns(step()) + column;
  }
  [[nodiscard]] HAAR_DEVICE int row_of(int id) const {
    return static_cast<int>(static_cast<unsigned>(id) / tile_columns(step()));
  }
  [[nodiscard]] HAAR_DEVICE int origin_of(int id) const {
    return id + row_of(id) * (row_pitch() - tile_columns(step()));
  }

  // Where a window's norm and votes lie in their planes.
  [[nodiscard]] HAAR_DEVICE int place_of(int column, int row) const { return row * layout.pitch + column; }
  [[nodiscard]] HAAR_DEVICE int place_of(int id) const {
    return id + row_of(id) * (layout.pitch - tile_columns(step()));
  }
  [[nodiscard]] HAAR_DEVICE std::uint32_t& norm_bits(int place) const { return squares(0)[place]; }
  [[nodiscard]] HAAR_DEVICE int& votes(int place) const {
    return reinterpret_cast<int*>(planes + layout.votes_offset)[place];
  }

  [[nodiscard]] HAAR_DEVICE Window window(int origin, float norm) const {
    return {planes, &layout, origin, norm};
  }
  [[nodiscard]] HAAR_DEVICE Window window(SparseWindow entry) const {
    return window(entry.origin, entry.norm);
  }
};

HAAR_DEVICE int* counters_for(LaneCounters& sets, unsigned turn) {
  return sets[turn % unsigned{std::tuple_size_v<LaneCounters>}].data();
}
HAAR_DEVICE void clear_counters(LaneCounters& sets, unsigned turn) {
  if (thread_index() < kLanes) counters_for(sets, turn)[thread_index()] = 0;
}

template <class Element>
HAAR_DEVICE Element* shared_memory_as() {
  // NOLINTNEXTLINE(*-avoid-c-arrays, *-non-const-global-variables): CUDA's syntax
  extern __shared__ int4 shared_memory[];
  return reinterpret_cast<Element*>(shared_memory);
}

HAAR_DEVICE std::int64_t own_tile_number(const ScanLaunch& launch) { return launch.first_tile + blockIdx.x; }

HAAR_DEVICE const TiledLevel& own_level(const ScanLaunch& launch) {
  int index = launch.level_count - 1;
  while (launch.levels[index].first_tile > own_tile_number(launch)) --index;
  return launch.levels[index];
}

// With its planes in shared memory.
HAAR_DEVICE Tile make_tile(const ScanJob& job, const TiledLevel& level, std::int64_t number, int step) {
  TileLayout layout = job.plan.layouts[step - 1];
  layout.step = step;
  const auto within_level = static_cast<int>(number - level.first_tile);
  const int tiles_to_left = within_level % level.tiles_across;
  const int first_column = tiles_to_left * tile_columns(step);
  const int first_row = level.first_row + within_level / level.tiles_across * level.tile_rows;
  auto* state = shared_memory_as<BlockState>();
  auto* queue_memory = reinterpret_cast<std::byte*>(state + 1);
  return {.level = &level,
          .needs = job.cascade.needs,
          .layout = layout,
          .number = number,
          .tiles_to_left = tiles_to_left,
          .first_column = first_column,
          .first_row = first_row,
          .columns = min(tile_columns(step), level.columns - first_column),
          .rows = min(level.tile_rows, level.end_row - first_row),
          .state = state,
          .queue_memory = queue_memory,
          .planes = reinterpret_cast<std::uint32_t*>(queue_memory + queue_bytes(layout))};
}

}  // namespace haar::kernels::cuda
