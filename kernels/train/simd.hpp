// The trainer's vector kernels.
#pragma once

#include <span>

#include "kernels/train/arithmetic.hpp"

namespace haar::kernels::train {

// Copies the rows of `kBlockSamples` picks into a block.
void fill_block(const SampleRows& samples, const Pick* picks, std::uint32_t* block);

// The best split of each probe. `blocks` holds the samples of `picks`, and has their `row_words`.
void find_splits(const Question& question, const SampleRows& blocks, std::span<const Pick> picks,
                 std::span<const Probe> probes, std::span<Split> splits);

}  // namespace haar::kernels::train
