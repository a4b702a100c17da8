// In the sparse stages, a *team* is the warps that hold the same windows and take turns with the batches:
//   kSize, member()   how many they are, and which of them this warp is
//   total(value)      the sum, lane by lane, of what all members give
#pragma once

#include "kernels/cuda/tile.cuh"

namespace haar::kernels::cuda {

struct LoneWarp {
  static constexpr int kSize = 1;

  [[nodiscard]] HAAR_DEVICE static int member() { return 0; }
  [[nodiscard]] HAAR_DEVICE static int total(int value) { return value; }
};

class WholeBlock {
 public:
  static constexpr int kSize = kWarps;

  HAAR_DEVICE explicit WholeBlock(const Tile& tile) : sums_(&tile.state->team_sums) {}

  [[nodiscard]] HAAR_DEVICE static int member() { return warp_index(); }
  [[nodiscard]] HAAR_DEVICE int total(int value) {
    int& sum = counters_for(*sums_, turn_)[lane_index()];
    atomicAdd(&sum, value);
    __syncthreads();
    clear_counters(*sums_, turn_++ + 2);
    return sum;
  }

 private:
  LaneCounters* sums_;
  unsigned turn_ = 0;
};

}  // namespace haar::kernels::cuda
