#pragma once

#include <vector>

#include "cascade/tables.hpp"
#include "kernels/simd/plan/plan.hpp"

namespace haar::kernels::simd {

// Sets how `node` computes and judges the Haar feature of the cascade's node `index`, negated if its sides
// are `reversed`. Appends its corners and, for a scaled feature, the scale of each strip. A node that
// `is_late` meets one vector at a time, where fewer shapes save more than fewer corners would.
void plan_feature(const model::Tables& cascade, int index, bool reversed, bool is_late, FilterNode& node,
                  std::vector<Point>& corners, std::vector<Constant>& strip_scales);

}  // namespace haar::kernels::simd
