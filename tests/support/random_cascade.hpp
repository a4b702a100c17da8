// Valid cascades that nobody trained. Each stage passes about half of its windows.
#pragma once

#include <cstdint>
#include <string>

namespace haar::test {

struct CascadeRecipe {
  int width = 20;
  int height = 20;
  int stages = 5;
  int most_trees = 6;  // That a stage adds.
  int most_nodes = 1;  // In a tree.
  bool lbp = false;
  bool ladders = false;             // Each tree is as deep as it can be.
  bool tilted = false;              // For about half of the Haar features.
  bool fractional_weights = false;  // On unrelated rectangles, which no trainer makes.
  bool sums_at_threshold = false;   // Many stage sums equal the threshold, or miss it by a hair.
  bool grid_leaves = false;         // All leaves are whole multiples of 1/256.
  int chain_length = 1;             // So many stages in a row each repeat the one before and add more trees.
  int stump_stages = 0;             // The first stages add only stumps.
  bool wide_features = false;       // Three rectangles that lie apart, with whole weights.
};

[[nodiscard]] CascadeRecipe random_recipe(std::uint32_t seed);

// Shaped as `haartrain` shapes them, with some thousand nodes.
[[nodiscard]] CascadeRecipe long_chain_recipe();

// In the format of opencv_traincascade.
[[nodiscard]] std::string random_cascade_xml(const CascadeRecipe& recipe, std::uint32_t seed);

}  // namespace haar::test
