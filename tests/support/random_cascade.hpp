// Valid cascades that nobody trained. Each stage passes about half of its windows.
#pragma once

#include <cstdint>
#include <string>

namespace haar::test {

struct CascadeRecipe {
  int width = 20;
  int height = 20;
  int stages = 5;
  int most_trees = 6;  // In a stage.
  int most_nodes = 1;  // In a tree.
  bool lbp = false;
  bool chains = false;              // Each tree is as deep as it can be.
  bool tilted = false;              // For about half of the Haar features.
  bool fractional_weights = false;  // On unrelated rectangles, which no trainer makes.
  bool sums_at_threshold = false;   // Many stage sums equal the threshold, or miss it by a hair.
};

[[nodiscard]] CascadeRecipe random_recipe(std::uint32_t seed);

// In the format of opencv_traincascade.
[[nodiscard]] std::string random_cascade_xml(const CascadeRecipe& recipe, std::uint32_t seed);

}  // namespace haar::test
