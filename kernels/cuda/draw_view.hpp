#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/warp_arithmetic.hpp"

namespace haar::kernels::cuda {

// Enqueues `warped_pixel` for every pixel of the view.
[[nodiscard]] cudaError_t launch_draw_view(const GreyPlane& source, const Warp& warp,
                                           const Plane<std::uint8_t>& view, cudaStream_t stream);

}  // namespace haar::kernels::cuda
