#pragma once

#include "kernels/cuda/launch.hpp"

namespace haar::kernels::cuda {

// Runs the late stages on a frame's unproven candidates. Those that pass get their score and become proven.
[[nodiscard]] cudaError_t launch_late_stages(const PublishLaunch& launch, cudaStream_t stream);

}  // namespace haar::kernels::cuda
