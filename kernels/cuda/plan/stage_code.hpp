// A cascade's first stages as PTX, with every offset, weight and threshold an immediate operand.
#pragma once

#include <string>

#include "kernels/cuda/plan/quick.hpp"

namespace haar::kernels::cuda {

// How many stages are worth compiling. It may be none.
[[nodiscard]] int compiled_stage_count(const model::Tables& cascade, const QuickCascade& quick);

// Statements that set `votes` to those of a window in the given `stage`, which is one of `first` up to `end`.
// "kernels/cuda/stages/compiled_stages.cuh" declares the registers. The code fits a tile of any height.
[[nodiscard]] std::string stage_code(const model::Tables& cascade, const QuickCascade& quick, int step,
                                     int first, int end);

}  // namespace haar::kernels::cuda
