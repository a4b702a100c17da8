// The vector kernels' entry point: from a grey image to hits, one band of rows after another.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "kernels/simd/plan/plan.hpp"
#include "kernels/types.hpp"

namespace haar::kernels::simd {

// This many bytes are read from each row of an image, even from a narrower one.
inline constexpr int kMinRowBytes = 16;

// Some rows of a level's windows.
struct Band {
  int level = 0;
  int first_row = 0;
  int rows = 0;
};

// The work on one image. Threads share it by taking the next band in turn.
struct Job {
  GreyPlane image;
  std::span<const Level> levels;
  std::span<const Band> bands;
  std::atomic<std::size_t> next_band = 0;
};

struct Kernels {
  const char* instruction_set;
  int lanes;  // What `make_plan` must be told.
  // Takes bands until none is left, and returns their hits in any order.
  std::vector<Hit> (*scan)(const Plan& plan, Job& job);
};

// For the best instruction set that this processor has.
[[nodiscard]] Kernels best_kernels();

}  // namespace haar::kernels::simd
