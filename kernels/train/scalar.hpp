// The definition of a search's answer, in plain loops. Tests hold the fast kernels to it.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "kernels/train/arithmetic.hpp"

namespace haar::kernels::train {

inline Split reference_split(const Question& question, const SampleRows& samples, std::span<const Pick> picks,
                             const Probe& probe) {
  const int bins = bin_count(question.kind);
  std::vector<int> weights(std::size_t{2} * bins);
  for (int i = 0; i < std::ssize(picks); ++i) {
    const std::uint32_t* row = samples.row(picks[i].sample);
    const auto norm = std::bit_cast<float>(row[samples.row_words - 1]);
    const int bin = bin_of(question.kind, probe, norm, [&](int index) { return row[index]; });
    weights[i < question.object_blocks * kBlockSamples ? bin : bins + bin] += picks[i].weight;
  }
  return best_split(question, weights.data());
}

}  // namespace haar::kernels::train
