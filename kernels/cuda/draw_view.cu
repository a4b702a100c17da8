#include "kernels/cuda/draw_view.hpp"
#include "kernels/cuda/enqueue.cuh"
#include "kernels/rounding.hpp"

namespace haar::kernels::cuda {
namespace {

// A block draws a square, whose source is as compact at any angle.
constexpr int kSide = 32;
constexpr int kRowsAtOnce = 8;

__global__ void draw_view(GreyPlane source, View view, Plane<std::uint8_t> target) {
  const int blocks_across = divide_up(target.width, kSide);
  const auto x = static_cast<int>(blockIdx.x % blocks_across * kSide + threadIdx.x % kSide);
  const auto top = static_cast<int>(blockIdx.x / blocks_across * kSide);
  if (x >= target.width) return;
  const int bottom = min(top + kSide, target.height);
  for (int y = top + static_cast<int>(threadIdx.x / kSide); y < bottom; y += kRowsAtOnce) {
    target.row(y)[x] = view_pixel(source, view, x, y);
  }
}

}  // namespace

cudaError_t launch_draw_view(const GreyPlane& source, const View& view, const Plane<std::uint8_t>& target,
                             cudaStream_t stream) {
  const int blocks = divide_up(target.width, kSide) * divide_up(target.height, kSide);
  return enqueue(draw_view, {.blocks = blocks, .threads = kSide * kRowsAtOnce}, stream, source, view, target);
}

}  // namespace haar::kernels::cuda
