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
};

// The detections of each pass, in the coordinates of `grey`, which the engines' device has loaded.
[[nodiscard]] Results run_passes(const Engines& engines, const Frame& grey, std::span<const Pass> passes,
                                 const Checkpoint& checkpoint);

}  // namespace haar::search
