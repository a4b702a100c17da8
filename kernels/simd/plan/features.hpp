#pragma once

#include <array>
#include <span>
#include <vector>

#include "cascade/tables.hpp"
#include "kernels/simd/plan/plan.hpp"

namespace haar::kernels::simd {

// Twice two opposite quarters less the whole has the nine corners of a grid. Returns the sign of the outer
// four in such a feature, or 0 for any other.
[[nodiscard]] int checkers_sign(std::span<const model::Rect> rects,
                                const std::array<float, model::kRectsPerNode>& weights);

// Sets how `node` computes and judges the Haar feature of the cascade's node `index`. Appends its corners
// and, for a scaled feature, the scale of each strip. A node that `is_late` meets one vector at a time, where
// fewer shapes save more than fewer corners would. Returns the whole number that it multiplies the feature
// by, which is negative if the node is reversed, or 0 for a scaled feature.
int plan_feature(const model::Tables& cascade, int index, bool is_late, FilterNode& node,
                 std::vector<Point>& corners, std::vector<Constant>& strip_scales);

}  // namespace haar::kernels::simd
