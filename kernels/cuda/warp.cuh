// What the lanes of a warp do together. All 32 must make each call.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "kernels/cuda/tuning.hpp"

#define HAAR_DEVICE __device__ __forceinline__

namespace haar::kernels::cuda {

inline constexpr unsigned kAllLanes = ~0U;

HAAR_DEVICE int thread_index() { return static_cast<int>(threadIdx.x); }
HAAR_DEVICE int lane_index() { return static_cast<int>(threadIdx.x % kLanes); }

// A bit for each lane.
HAAR_DEVICE unsigned lanes_where(bool condition) { return __ballot_sync(kAllLanes, condition ? 1 : 0); }
HAAR_DEVICE bool is_own_lane_in(unsigned lanes) { return (lanes & 1U << lane_index()) != 0; }
HAAR_DEVICE int own_rank_in(unsigned lanes) { return __popc(lanes & ((1U << lane_index()) - 1)); }
HAAR_DEVICE int lowest_lane(unsigned lanes) { return __ffs(static_cast<int>(lanes)) - 1; }

template <class Value>
HAAR_DEVICE Value from_lane(int lane, Value value) {
  return __shfl_sync(kAllLanes, value, lane);
}

// The shuffle tells the compiler that all lanes agree, so that loops over it stay convergent.
HAAR_DEVICE int warp_index() { return from_lane(0, static_cast<int>(threadIdx.x / kLanes)); }

template <class Operation>
HAAR_DEVICE int warp_reduce(int value, Operation operation) {
  namespace cg = cooperative_groups;
  return cg::reduce(cg::tiled_partition<kLanes>(cg::this_thread_block()), value, operation);
}

HAAR_DEVICE int warp_sum(int value) { return warp_reduce(value, cooperative_groups::plus<int>()); }
HAAR_DEVICE int warp_sum_before(int value) {
  namespace cg = cooperative_groups;
  return cg::exclusive_scan(cg::tiled_partition<kLanes>(cg::this_thread_block()), value);
}
HAAR_DEVICE int warp_max(int value) { return warp_reduce(value, cooperative_groups::greater<int>()); }

}  // namespace haar::kernels::cuda
