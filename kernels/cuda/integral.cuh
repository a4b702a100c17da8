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

// The offset in bytes of the squares for the row of windows whose top is at pixel row `top`, or a negative
// one.
HAAR_DEVICE int squares_at(const Tile& tile, int top) {
  const int row = top >> (tile.step() - 1);
  const bool exists = top >= 0 && row * tile.step() == top && row < tile.rows;
  return exists ? row * tile.layout.pitch * static_cast<int>(sizeof(std::uint32_t)) : -1;
}

HAAR_DEVICE const RowRecipe* write_row_recipes(const GreyPlane& image, const Tile& tile, int height) {
  const model::Rect inner = contrast_rect(tile.needs.window_width, tile.needs.window_height);
  auto* recipes = reinterpret_cast<RowRecipe*>(tile.queue_memory);
  for (int y = thread_index(); y < height; y += kThreads) {
    const Tap tap = resize_tap(tile.first_row * tile.step() + y - 1, tile.level->ratio_y, image.height);
    recipes[y] = {.source_row = tap.index,
                  .weight = tap.weight,
                  .opens_squares = squares_at(tile, y - inner.y),
                  .closes_squares = squares_at(tile, y - inner.y - inner.height)};
  }
  __syncthreads();
  return recipes;
}

// One instruction, of which the compiler would make four.
HAAR_DEVICE const std::uint8_t* rows_further(const std::uint8_t* pixel, int rows, int pitch) {
  asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(pixel) : "r"(rows), "r"(pitch));
  __builtin_assume(__isGlobal(pixel) != 0);
  return pixel;
}

// A thread to a column: resizes it, and stores its running sums. The tilted plane gets each pixel plus the
// one above it.
//
// A window needs one sum of squares, so the squares get no full integral. For each row of windows, a column
// keeps just the sum between the top and the bottom of their contrast rectangle. Passing the top *opens* that
// word, with minus the running sum, and passing the bottom *closes* it, by adding the running sum.
HAAR_DEVICE void resize_and_sum_columns(const GreyPlane& image, const Tile& tile, int width, int height) {
  const RowRecipe* recipes = write_row_recipes(image, tile, height);
  const model::Rect inner = contrast_rect(tile.needs.window_width, tile.needs.window_height);
  const auto pitch = static_cast<int>(image.pitch);
  // As a batch is even, this needs only a row's place in its batch.
  const auto may_have_squares = [&](int top) {
    return tile.needs.contrast && (top & (tile.step() - 1)) == 0;
  };
  for (int x = thread_index(); x < width; x += kThreads) {
    const Tap tap = resize_tap(tile.first_column * tile.step() + x - 1, tile.level->ratio_x, image.width);
    const std::uint8_t* source = image.data + tap.index;
    std::uint32_t* next_sum = tile.planes + tile.layout.offset(x, 0);
    const auto squares = [first = reinterpret_cast<std::byte*>(next_sum + tile.layout.squares_offset)](
                             int offset) { return reinterpret_cast<std::uint32_t*>(first + offset); };
    std::uint32_t sum = 0;
    std::uint32_t sum_of_squares = 0;
    std::uint32_t pixel_above = 0;
    for (int top = 0; top < height; top += kIntegralBatch) {
      std::array<RowRecipe, kIntegralBatch> rows;
      std::array<std::uint32_t, kIntegralBatch> pixels;
#pragma unroll
      for (int i = 0; i < kIntegralBatch; ++i) {
        rows[i] = recipes[top + i];
        const std::uint8_t* upper = rows_further(source, rows[i].source_row, pitch);
        pixels[i] = blend_taps(upper, rows_further(upper, 1, pitch), tap.weight, rows[i].weight);
      }
#pragma unroll
      for (int i = 0; i < kIntegralBatch; ++i) {
        *next_sum = sum += pixels[i];
        if (tile.needs.tilted)
          next_sum[tile.layout.tilted_offset] = pixels[i] + std::exchange(pixel_above, pixels[i]);
        next_sum += tile.layout.pitch;
        sum_of_squares += pixels[i] * pixels[i];
        if (may_have_squares(i - inner.y) && rows[i].opens_squares >= 0)
          *squares(rows[i].opens_squares) = -sum_of_squares;
        // No other thread has this word. The atomic just spares the wait for a load.
        if (may_have_squares(i - inner.y - inner.height) && rows[i].closes_squares >= 0)
          atomicAdd(squares(rows[i].closes_squares), sum_of_squares);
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

// Brings back a position that has just left `0..length` in some direction. Of the two candidates, the one
// outside is the greater as an unsigned number.
template <int kDirection>
HAAR_DEVICE int wrapped(int position, int length) {
  return static_cast<int>(
      min(static_cast<unsigned>(position), static_cast<unsigned>(position - kDirection * length)));
}

// Goes round the columns of the tilted plane two at a time, which at step 2 keeps it within one half of a
// row.
template <int kDirection>
class EverySecondColumn {
 public:
  HAAR_DEVICE EverySecondColumn(const Tile& tile, int width, int x)
      : tile_(&tile),
        first_(tile.planes + tile.layout.tilted_offset + tile.layout.offset(x % 2, 0)),
        words_(width / tile.step()),
        word_(tile.layout.offset(x / 2 * 2, 0)) {}

  HAAR_DEVICE std::uint32_t* take(int row) {
    const int next = wrapped<kDirection>(word_ + kDirection * 2 / tile_->step(), words_);
    return first_ + (row * tile_->layout.pitch + std::exchange(word_, next));
  }

 private:
  const Tile* tile_;
  std::uint32_t* first_;
  int words_;
  int word_;
};

// The tilted integral T(x, y) sums the triangle of pixels that stands on its tip at (x, y). Going up from
// there by some steps to the left and some to the right reaches every second pixel of the triangle once, and
// the others lie just above those. So T is the running sum, along one diagonal and then along the other, of
// each pixel plus the one above it.
//
// A tilted rectangle is a difference along both diagonals, so what a running sum starts from cancels. A
// thread that leaves the tile therefore just goes on at the opposite side.
template <int kDirection>
HAAR_DEVICE void sum_diagonals(const Tile& tile, int width, int height) {
  // The last threads go first, as the first ones have rows to sum.
  for (int start = kThreads - 1 - thread_index(); start < width; start += kThreads) {
    // Neighbouring threads take neighbouring words.
    const int x = start * tile.step() < width ? start * tile.step() : start * tile.step() - width + 1;
    std::array on_even_and_odd_rows{
        EverySecondColumn<kDirection>(tile, width, x),
        EverySecondColumn<kDirection>(tile, width, wrapped<kDirection>(x + kDirection, width))};
    std::uint32_t sum = 0;
#pragma unroll 1
    for (int top = 0; top < height; top += kIntegralBatch) {
      std::array<std::uint32_t*, kIntegralBatch> words;
      std::array<std::uint32_t, kIntegralBatch> values;
#pragma unroll
      for (int i = 0; i < kIntegralBatch; ++i) {
        words[i] = on_even_and_odd_rows[i % 2].take(top) + i * tile.layout.pitch;
        values[i] = *words[i];
      }
#pragma unroll
      for (int i = 0; i < kIntegralBatch; ++i) *words[i] = sum += values[i];
    }
  }
}

// Ends with a barrier.
HAAR_DEVICE void build_integrals(const GreyPlane& image, const Tile& tile) {
  const TileNeeds& needs = tile.needs;
  const int width = integral_length(tile.columns, tile.step(), needs.window_width);
  const int height = integral_length(tile.rows, tile.step(), needs.window_height);
  resize_and_sum_columns(image, tile, width, height);
  __syncthreads();
  sum_rows(tile, needs.contrast, width, height);
  if (needs.tilted) {
    sum_diagonals<-1>(tile, width, height);
    __syncthreads();
    sum_diagonals<1>(tile, width, height);
  }
  __syncthreads();
}

}  // namespace haar::kernels::cuda
