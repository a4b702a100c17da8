// Draws views and scans them, as many at once as memory allows.
#pragma once

#include "detector/pipeline/batch.hpp"
#include "detector/search/view.hpp"

namespace haar::search {

// One cascade on one piece of a view.
struct Pass {
  int cascade;
  Size window;
  Piece piece;
  Options options;
  std::size_t owner;                  // The pose or the finding that it serves.
  std::vector<Detection> found = {};  // In the image's coordinates.
};

// Sets what each pass finds in `grey`, which the engines' device has loaded.
void run_passes(const Engines& engines, const Frame& grey, std::span<Pass> passes,
                const Checkpoint& checkpoint);

}  // namespace haar::search
