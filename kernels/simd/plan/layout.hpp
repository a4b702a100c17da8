// Where the integral images of a tile lie in memory.
//
// They have 16 bits and wrap, so that a vector holds twice as many windows. That still gives the exact sum
// of up to 257 pixels, and a larger rectangle is summed in strips.
#pragma once

#include <algorithm>
#include <vector>

#include "cascade/corners.hpp"
#include "kernels/rounding.hpp"

namespace haar::kernels::simd {

using model::Point;

inline constexpr int kMaxStripPixels = 0xFFFF / 255;
// The windows of a tile start within this many columns. A row of them then stays in the first cache.
inline constexpr int kTileWidth = 512;

// The values in a row of one integral, with room for whole pairs of the widest vectors. `Edges` need all of
// it.
constexpr int row_length(int window_width) { return round_up(kTileWidth + window_width + 1, 64); }

// Cuts a rectangle across its longer side into strips of `kMaxStripPixels` at most.
template <class Visit>
[[gnu::always_inline]] inline void for_each_strip(model::Rect rest, bool tilted, Visit visit) {
  while (pixels_in(rest, tilted) > kMaxStripPixels) {
    const int length = kMaxStripPixels / (std::min(rest.width, rest.height) * (tilted ? 2 : 1));
    const int slant = tilted ? length : 0;
    if (rest.width > rest.height) {
      visit(model::Rect{rest.x, rest.y, length, rest.height});
      rest = {rest.x + length, rest.y + slant, rest.width - length, rest.height};
    } else {
      visit(model::Rect{rest.x, rest.y, rest.width, length});
      rest = {rest.x - slant, rest.y + length, rest.width, rest.height - length};
    }
  }
  visit(rest);
}

// The cells of an LBP feature are all cut along the same rows.
inline int lbp_strip_height(const model::Rect& cell) { return kMaxStripPixels / std::max(cell.width, 1); }

// In every layout, one load reads the same corner of a vector of windows.
struct Layout {
  enum Kind {
    plain,   // Neighbouring windows at step 1.
    split,   // Neighbouring windows at step 2: a row holds its even columns, then its odd ones.
    packed,  // Any windows, copied side by side.
  };
  static constexpr int kKinds = 3;

  int pitch = 0;
  int tilted_offset = 0;     // Each row of the upright integral is followed by that of the tilted one.
  std::vector<int> columns;  // By x within a window.

  [[nodiscard]] int offset(Point corner, bool tilted) const {
    return corner.y * pitch + columns[corner.x] + (tilted ? tilted_offset : 0);
  }
};

}  // namespace haar::kernels::simd
