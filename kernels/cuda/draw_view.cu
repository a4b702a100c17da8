#include "kernels/cuda/draw_view.hpp"
#include "kernels/cuda/enqueue.cuh"
#include "kernels/rounding.hpp"

namespace haar::kernels::cuda {
namespace {

// A block draws a square, whose source is as compact at any angle.
constexpr int kSide = 32;
constexpr int kRowsAtOnce = 8;

__global__ void draw_view(GreyPlane source, Warp warp, Plane<std::uint8_t> view) {
  const int blocks_across = divide_up(view.width, kSide);
  const auto x = static_cast<int>(blockIdx.x % blocks_across * kSide + threadIdx.x % kSide);
  const auto top = static_cast<int>(blockIdx.x / blocks_across * kSide);
  if (x >= view.width) return;
  const int bottom = min(top + kSide, view.height);
  for (int y = top + static_cast<int>(threadIdx.x / kSide); y < bottom; y += kRowsAtOnce) {
    view.row(y)[x] = warped_pixel(source, warp, x, y);
  }
}

}  // namespace

cudaError_t launch_draw_view(const GreyPlane& source, const Warp& warp, const Plane<std::uint8_t>& view,
                             cudaStream_t stream) {
  const int blocks = divide_up(view.width, kSide) * divide_up(view.height, kSide);
  return enqueue(draw_view, {.blocks = blocks, .threads = kSide * kRowsAtOnce}, stream, source, warp, view);
}

}  // namespace haar::kernels::cuda
