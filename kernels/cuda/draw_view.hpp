#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/view_arithmetic.hpp"

namespace haar::kernels::cuda {

// Enqueues `view_pixel` for every pixel of the view.
[[nodiscard]] cudaError_t launch_draw_view(const GreyPlane& source, const View& view,
                                           const Plane<std::uint8_t>& target, cudaStream_t stream);

}  // namespace haar::kernels::cuda
