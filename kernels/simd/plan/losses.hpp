#pragma once

#include <vector>

#include "cascade/tables.hpp"

namespace haar::kernels::simd {

// A stage's own leaves for the filter: how far each lies below the best of its tree, scaled and rounded down
// so that any sum fits 15 bits.
struct Losses {
  int first_leaf = 0;
  std::vector<int> of_leaf;
  std::vector<int> worst_of_tree;
  // In a stage that continues another, a window's loss is so many 65536ths of its loss at that stage, plus so
  // many of the sum of the stage's own losses, each product rounded down.
  int carried_share = 0;
  int own_share = 0;
  int reject_above = 0;  // A window with a greater loss fails the stage.
  // Leaves that avoid more than this of the worst losses pass the stage, unless it continues another.
  int accept_above = 0;
};

[[nodiscard]] Losses to_losses(const model::Tables& cascade, int stage);

}  // namespace haar::kernels::simd
