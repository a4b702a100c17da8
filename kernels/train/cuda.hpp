// The trainer's CUDA kernels, on device memory. A launcher only enqueues: it neither allocates nor waits.
#pragma once

#include <cuda_runtime.h>

#include <span>

#include "kernels/train/arithmetic.hpp"

namespace haar::kernels::train {

[[nodiscard]] cudaError_t launch_fill_blocks(const SampleRows& samples, std::span<const Pick> picks,
                                             std::uint32_t* blocks, cudaStream_t stream);

struct SplitSearch {
  Question question;
  SampleRows blocks;
  const Pick* picks;
  const Probe* probes;
  int probe_count;
  int* weights;  // Zeros: two for each bin of each probe.
  Split* splits;
};

[[nodiscard]] cudaError_t launch_find_splits(const SplitSearch& search, cudaStream_t stream);

[[nodiscard]] cudaError_t launch_draw_mosaic(const std::uint8_t* photos, std::span<const Piece> pieces,
                                             const Plane<std::uint8_t>& mosaic, cudaStream_t stream);

}  // namespace haar::kernels::train
