// How a cascade grows. A stage repeats the trees of the one before and adds more, so that its sum holds all
// that is known of a window, and the detector evaluates each tree once.
#pragma once

#include "trainer/recipe.hpp"

namespace haar::trainer {

struct StagePlan {
  int new_trees;
  int depth;
  bool starts_afresh;  // Whether it repeats no trees.
};

// For a cascade with so many nodes, whose last stage has so many trees.
[[nodiscard]] StagePlan plan_stage(int nodes, int trees, const Recipe& recipe);

// What the leaves of a stage's tree of that number are scaled by.
[[nodiscard]] double step_of_tree(int tree);

}  // namespace haar::trainer
