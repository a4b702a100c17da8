// Random views of the background photos, packed into one image that the detector scans as a single level.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/train/arithmetic.hpp"
#include "trainer/photos.hpp"

namespace haar::trainer {

struct Mosaic {
  Size size;
  std::vector<kernels::train::Piece> pieces;  // In shelves: by top row, and then from the left.
  std::vector<const Background*> sources;     // By piece.
  double windows = 0;                         // That lie within one piece.

  // The piece that holds the whole window at (x, y), if any does.
  [[nodiscard]] std::optional<std::size_t> piece_at(int x, int y, Size window) const;
};

// Meets each place and size in the photos about as often as a scan of them would.
class MosaicPlanner {
 public:
  // A piece has at most `side` by `side` windows. The backgrounds must outlive this.
  MosaicPlanner(std::span<const Background> backgrounds, const Recipe& recipe, int side);

  [[nodiscard]] Mosaic plan(double pixels, Random random) const;

 private:
  struct Level {
    const Background* photo;
    double scale;          // The least of its range.
    double weight_so_far;  // Of this level and those before it.
  };

  [[nodiscard]] kernels::View random_view(const Level& level, Random& random) const;

  Size window_;
  int side_;
  bool varies_;  // Classic stages take the background as it is, and mostly near its own size.
  std::vector<Level> levels_;
};

}  // namespace haar::trainer
