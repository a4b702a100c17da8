#include "kernels/cuda/enqueue.cuh"
#include "kernels/cuda/launch.hpp"
#include "kernels/pixel_arithmetic.hpp"

namespace haar::kernels::cuda {
namespace {

constexpr int kRowsPerBlock = 4;

__global__ void convert_to_grey(Pixels image, Plane<std::uint8_t> grey, FrameCounters* counters) {
  const int blocks_across = divide_up(image.width, kThreads);
  const auto x = static_cast<int>(blockIdx.x % blocks_across * kThreads + threadIdx.x);
  const auto top = static_cast<int>(blockIdx.x / blocks_across * kRowsPerBlock);
  if (x >= image.width) return;
  bool is_valid = true;
  for (int y = top; y < min(top + kRowsPerBlock, image.height); ++y)
    grey.row(y)[x] = grey_at(image, x, y, is_valid);
  if (!is_valid) counters->has_invalid_samples = true;
}

}  // namespace

cudaError_t launch_grey(const Pixels& image, const Plane<std::uint8_t>& grey, FrameCounters* counters,
                        cudaStream_t stream) {
  const int blocks = divide_up(image.width, kThreads) * divide_up(image.height, kRowsPerBlock);
  return enqueue(convert_to_grey, {.blocks = blocks}, stream, image, grey, counters);
}

}  // namespace haar::kernels::cuda
