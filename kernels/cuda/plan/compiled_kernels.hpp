// Kernels with a cascade's first stages compiled in: by the build, or by the driver while the program runs.
#pragma once

#include <string>

#include "kernels/cuda/plan/packed_cascade.hpp"

namespace haar::kernels::cuda {

// Which of `BuiltinCode` the cascade begins with, or -1.
[[nodiscard]] int find_builtin_code(const model::Tables& cascade, const PackedCascade& packed);

inline constexpr const char* kKernelName = "integrate_and_scan_compiled";

// The PTX of a kernel of that name, for a cascade with stages to compile. `generation` is the GPU's major
// compute capability.
[[nodiscard]] std::string kernel_text(const model::Tables& cascade, const QuickCascade& quick, Method method,
                                      int generation);

}  // namespace haar::kernels::cuda
