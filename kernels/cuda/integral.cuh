// Resizes a tile from the full-size image and builds its integrals.
//
// An integral may start anywhere. These start one pixel before the tile and run on to a whole batch, so
// that no edge is a special case. Row y of a plane thus ends the sums with row y - 1 of the tile's pixels.
#pragma once

#include <array>
#include <utility>

#include "kernels/cuda/tile.cuh"
#include "kernels/pixel_arithmetic.hpp"
#include "kernels/window_arithmetic.hpp"

namespace haar::kernels::cuda {

// The row of windows whose top is at pixel row `top`, or -1 if there is none.
HAAR_DEVICE int window_row_at(const Tile& tile, int top) {
  const int row = top >> (tile.step() - 1);
  return top >= 0 && row * tile.step() == top && row < tile.rows ? row : -1;
}

HAAR_DEVICE const RowRecipe* write_row_recipes(const ScanLaunch& launch, const Tile& tile, int height) {
  const TileNeeds& needs = tile.needs;
  const model::Rect inner = contrast_rect(needs.window_width, needs.window_height);
  auto* recipes = reinterpret_cast<RowRecipe*>(tile.queue_memory);
  for (int y = thread_index(); y < height; y += kThreads) {
    const Tap tap =
        resize_tap(tile.first_row * tile.step() + y - 1, tile.level->ratio_y, launch.image.height);
    const int closed_row = needs.contrast ? window_row_at(tile, y - inner.y - inner.height) : -1;
    recipes[y] = {.source_offset = tap.index * launch.image.pitch,
                  .weight = tap.weight,
                  .closes_squares = closed_row * tile.layout.pitch * static_cast<int>(sizeof(std::uint32_t))};
  }
  __syncthreads();
  return recipes;
}

// A thread to a column: resizes it, and stores its running sums.
//
// A window needs one sum of squares, so the squares get no full integral. For each row of windows, a column
// keeps just the sum between the top and the bottom of their contrast rectangle. Passing the top *opens* that
// word, with minus the running sum, and passing the bottom *closes* it, by adding the running sum. The tops
// lie at y = 1, 1 + step, 1 + 2 step and so on; as a batch is even, at step 2 those are its odd rows.
HAAR_DEVICE void resize_and_sum_columns(const ScanLaunch& launch, const Tile& tile, int width, int height) {
  const GreyPlane& image = launch.image;
  const RowRecipe* recipes = write_row_recipes(launch, tile, height);
  const int last_opening_row = tile.needs.contrast ? (tile.rows - 1) * tile.step() + 1 : -1;
  for (int x = thread_index(); x < width; x += kThreads) {
    const Tap tap = resize_tap(tile.first_column * tile.step() + x - 1, tile.level->ratio_x, image.width);
    const std::uint8_t* source = image.data + tap.index;
    std::uint32_t* next_sum = tile.planes + tile.layout.offset(x, 0);
    std::uint32_t* next_squares = next_sum + tile.layout.squares_offset;
    auto* squares = reinterpret_cast<std::byte*>(next_squares);
    std::uint32_t sum = 0;
    std::uint32_t sum_of_squares = 0;
    for (int top = 0; top < height; top += kIntegralBatch) {
      std::array<RowRecipe, kIntegralBatch> rows;
      std::array<std::uint32_t, kIntegralBatch> pixels;
#pragma unroll
      for (int i = 0; i < kIntegralBatch; ++i) {
        rows[i] = recipes[top + i];
        const std::uint8_t* upper = source + rows[i].source_offset;
        pixels[i] = blend_taps(upper, upper + image.pitch, tap.weight, rows[i].weight);
      }
#pragma unroll
      for (int i = 0; i < kIntegralBatch; ++i) {
        *next_sum = sum += pixels[i];
        next_sum += tile.layout.pitch;
        sum_of_squares += pixels[i] * pixels[i];
        const bool opens_squares =
            (tile.step() == 1 ? top + i > 0 : i % 2 == 1) && top + i <= last_opening_row;
        if (opens_squares) {
          *next_squares = -sum_of_squares;
          next_squares += tile.layout.pitch;
        }
        // No other thread has this word. The atomic just spares the wait for a load.
        if (rows[i].closes_squares >= 0) {
          atomicAdd(reinterpret_cast<std::uint32_t*>(squares + rows[i].closes_squares), sum_of_squares);
        }
      }
    }
  }
}

// Turns the column sums in a row of the upright plane, or of the squares, into an integral.
template <int kStep>
HAAR_DEVICE void sum_row(std::uint32_t* row, const TileLayout& layout, int width) {
  std::uint32_t* odd_columns = row + layout.offset(1, 0);
  // Columns x and x + 1 share the index x / 2 at step 2, and at step 1 the odd ones are just one word
  // further.
  const auto word = [&](int x) -> std::uint32_t& {
    return (x % 2 == 0 ? row : odd_columns)[x / 2 * 2 / kStep];
  };
  std::uint32_t sum = 0;
#pragma unroll 1
  for (int left = 0; left < width; left += kIntegralBatch) {
    std::array<std::uint32_t, kIntegralBatch> values;
#pragma unroll
    for (int x = 0; x < kIntegralBatch; ++x) values[x] = word(x);
#pragma unroll
    for (int x = 0; x < kIntegralBatch; ++x) word(x) = sum += values[x];
    row += kIntegralBatch / kStep;
    odd_columns += kIntegralBatch / kStep;
  }
}

// A thread to a row.
HAAR_DEVICE void sum_rows(const Tile& tile, bool with_squares, int width, int height) {
  for (int y = thread_index(); y < height + (with_squares ? tile.rows : 0); y += kThreads) {
    std::uint32_t* row = y < height ? tile.planes + tile.layout.offset(0, y) : tile.squares(y - height);
    if (tile.step() == 1) {
      sum_row<1>(row, tile.layout, width);
    } else {
      sum_row<2>(row, tile.layout, width);
    }
  }
}

// The tilted integral T(x, y) sums a triangle. Each row of it is the pixels before its right edge less those
// before its left edge, so T = R - L. With U the upright integral, P(x, y) = U(x, y) - U(x, y - 1) is the
// pixels before x in one row. One row further down, both edges are a column further in:
//   R(x, y) = R(x + 1, y - 1) + P(x, y)        a running sum down and to the left, direction -1
//   L(x, y) = L(x - 1, y - 1) + P(x - 1, y)    a running sum down and to the right, direction 1
// A tilted rectangle adds one corner and subtracts another on each diagonal that it touches, so what a
// running sum starts from cancels. A thread that leaves the tile therefore just goes on at the opposite side.
template <int kDirection>
class Diagonal {
 public:
  HAAR_DEVICE Diagonal(const Tile& tile, int width, int x) : tile_(&tile), width_(width), x_(x) {}

  // Steps down to row `y`. Returns the tilted integral's word there, and what to store in it: first the
  // right edge's sum, and on the second pass that less the left edge's.
  HAAR_DEVICE std::pair<int, std::uint32_t> step_to(int y) {
    const TileLayout& layout = tile_->layout;
    const int previous_x = x_;
    x_ += kDirection;
    if (x_ == (kDirection < 0 ? -1 : width_)) x_ -= kDirection * width_;
    const int edge = layout.offset(kDirection < 0 ? x_ : previous_x, y);
    if (y > 0) sum_ += tile_->planes[edge] - tile_->planes[edge - layout.pitch];
    const int target = layout.tilted_offset + layout.offset(x_, y);
    return {target, kDirection < 0 ? sum_ : tile_->planes[target] - sum_};
  }

 private:
  const Tile* tile_;
  int width_;
  int x_;
  std::uint32_t sum_ = 0;
};

template <int kDirection>
HAAR_DEVICE void sum_diagonals(const Tile& tile, int width, int height) {
  for (int x = thread_index(); x < width; x += kThreads) {
    Diagonal<kDirection> diagonal(tile, width, x);
    for (int top = 0; top < height; top += kIntegralBatch) {
      std::array<std::pair<int, std::uint32_t>, kIntegralBatch> stores;
#pragma unroll
      for (int i = 0; i < kIntegralBatch; ++i) stores[i] = diagonal.step_to(top + i);
#pragma unroll
      for (const auto& [target, value] : stores) tile.planes[target] = value;
    }
  }
}

// Ends with a barrier.
HAAR_DEVICE void build_integrals(const ScanLaunch& launch, const Tile& tile) {
  const TileNeeds& needs = tile.needs;
  const int width = integral_length(tile.columns, tile.step(), needs.window_width);
  const int height = integral_length(tile.rows, tile.step(), needs.window_height);
  resize_and_sum_columns(launch, tile, width, height);
  __syncthreads();
  sum_rows(tile, needs.contrast, width, height);
  __syncthreads();
  if (!needs.tilted) return;
  sum_diagonals<-1>(tile, width, height);
  __syncthreads();
  sum_diagonals<1>(tile, width, height);
  __syncthreads();
}

}  // namespace haar::kernels::cuda
