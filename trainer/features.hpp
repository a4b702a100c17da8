// The features that a node may use: drawn at random, and then moved a little.
#pragma once

#include <span>
#include <vector>

#include "cascade/draft.hpp"
#include "kernels/train/arithmetic.hpp"
#include "trainer/random.hpp"
#include "trainer/recipe.hpp"

namespace haar::trainer {

// A grid of equal cells. A Haar feature is some of them, times a weight, less all of them.
struct Shape {
  enum Kind : std::uint8_t {
    part,      // `cells` is that part.
    checkers,  // Two opposite cells of four.
    pair,      // One cell less another, anywhere.
    lbp,
  };

  Kind kind;
  int columns;
  int rows;
  model::Rect cells;
};

struct Feature {
  const Shape* shape;
  bool tilted;
  model::Rect cell;  // The first.
  int partner_x;     // From a pair's first cell to its second.
  int partner_y;
};

class FeaturePool {
 public:
  // The recipe must outlive the pool.
  explicit FeaturePool(const Recipe& recipe);

  [[nodiscard]] Feature draw(Random& random) const;
  // The feature with some of its edges a pixel or two away.
  [[nodiscard]] Feature vary(const Feature& feature, Random& random) const;

  [[nodiscard]] static model::DraftFeature drafted(const Feature& feature);
  [[nodiscard]] kernels::train::Probe probe(const Feature& feature) const;

 private:
  [[nodiscard]] bool fits(const Feature& feature) const;

  const Recipe* recipe_;
  std::vector<const Shape*> shapes_;
};

}  // namespace haar::trainer
