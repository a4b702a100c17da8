#pragma once

#include <span>

#include "kernels/cuda/plan/packed_cascade.hpp"

namespace haar::kernels::cuda {

// When the lanes of a warp take the nodes of a batch, they load their first terms together, then their
// second ones, and so on. This reorders each node's terms so that such loads seldom meet in a bank of
// shared memory. The window does not matter: it only rotates the banks.
void order_terms_by_bank(std::span<const std::span<Term>> nodes);

}  // namespace haar::kernels::cuda
