#pragma once

#include <vector>

#include "cascade/tables.hpp"

namespace haar::kernels::simd {

// A stage's leaves for the filter: how far each lies below the best of its tree, scaled and rounded down
// so that any sum fits 15 bits.
struct Losses {
  int first_leaf = 0;
  std::vector<int> of_leaf;
  std::vector<int> worst_of_tree;
  int reject_above = 0;  // Leaves whose losses add up to more fail the stage.
  int accept_above = 0;  // Leaves that avoid more than this of the worst losses pass it.
};

[[nodiscard]] Losses to_losses(const model::Tables& cascade, int stage);

}  // namespace haar::kernels::simd
