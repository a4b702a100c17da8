// The definition of the answer, in plain loops. Tests hold the fast kernels to it.
#pragma once

#include <span>
#include <vector>

#include "cascade/tables.hpp"
#include "kernels/types.hpp"

namespace haar::kernels::scalar {

// The hits of every level, by level, row and column.
[[nodiscard]] std::vector<Hit> find_hits(const model::Tables& cascade, const GreyPlane& image,
                                         std::span<const Level> levels);

}  // namespace haar::kernels::scalar
