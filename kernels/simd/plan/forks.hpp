#pragma once

#include <span>

#include "kernels/simd/plan/losses.hpp"
#include "kernels/simd/plan/plan.hpp"

namespace haar::kernels::simd {

// Sets where each of a stage's own nodes leads, and what its sides lose and avoid.
void plan_forks(const model::Tables& cascade, int stage, const Losses& losses, std::span<FilterNode> nodes);

}  // namespace haar::kernels::simd
