#include "kernels/train/simd.hpp"

#include <vector>

#include "kernels/simd/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/train/simd.cpp"
#include <hwy/foreach_target.h>
// Highway, after its list of targets.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::train::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::int32_t> kI32;
constexpr hn::ScalableTag<float> kF32;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kI32));
using I32 = hn::Vec<hn::ScalableTag<std::int32_t>>;

HWY_INLINE I32 word(const std::int32_t* first_sample, int index) {
  return hn::LoadU(kI32, first_sample + std::ptrdiff_t{index} * kBlockSamples);
}

// The vector twins of `bin_of`.
template <bool kHasThirdRect>
HWY_INLINE I32 haar_bins(const Probe& probe, const std::int32_t* samples, int norm_index) {
  const auto term = [&](std::size_t rect) HWY_ATTR {
    const std::uint16_t* at = &probe.corners[4 * rect];
    return hn::Mul(hn::Set(kI32, probe.weights[rect]),
                   hn::Sub(hn::Add(word(samples, at[0]), word(samples, at[1])),
                           hn::Add(word(samples, at[2]), word(samples, at[3]))));
  };
  I32 feature = hn::Add(term(0), term(1));
  if constexpr (kHasThirdRect) feature = hn::Add(feature, term(2));
  const auto norm = hn::BitCast(kF32, word(samples, norm_index));
  const auto value = hn::Mul(hn::Mul(hn::ConvertTo(kF32, feature), norm), hn::Set(kF32, probe.scale));
  const I32 bits = hn::BitCast(kI32, hn::Add(hn::Abs(value), hn::Set(kF32, kBinOrigin)));
  const I32 from_middle = hn::Min(hn::ShiftRight<kBinShift>(hn::Sub(bits, hn::Set(kI32, kBinOriginBits))),
                                  hn::Set(kI32, kHaarBins / 2 - 1));
  const I32 is_negative = hn::BitCast(kI32, hn::VecFromMask(kF32, hn::Lt(value, hn::Zero(kF32))));
  return hn::Add(hn::Set(kI32, kHaarBins / 2), hn::Xor(from_middle, is_negative));
}

HWY_INLINE I32 lbp_bins(const Probe& probe, const std::int32_t* samples) {
  const auto corner = [&](int x, int y) HWY_ATTR {
    return word(samples, probe.corners[0] + x * probe.corners[1] + y * probe.corners[2]);
  };
  const auto cell = [&](int x, int y) HWY_ATTR {
    return hn::Sub(hn::Sub(corner(x + 1, y + 1), corner(x, y + 1)), hn::Sub(corner(x + 1, y), corner(x, y)));
  };
  const I32 centre = cell(1, 1);
  I32 negated = hn::Zero(kI32);  // The bits of the darker cells, negated.
  const auto append = [&](int x, int y) HWY_ATTR {
    negated = hn::Add(hn::Add(negated, negated), hn::VecFromMask(kI32, hn::Lt(cell(x, y), centre)));
  };
  append(0, 0), append(1, 0), append(2, 0), append(2, 1), append(2, 2), append(1, 2), append(0, 2),
      append(0, 1);
  return hn::Add(negated, hn::Set(kI32, 0xff));
}

// A block stays in the cache while every probe reads it.
void add_block(model::FeatureKind kind, const std::int32_t* block, int norm_index, const Pick* picks,
               std::span<const Probe> probes, int* weights) {
  alignas(64) std::array<std::int32_t, kBlockSamples> bins;
  const auto store = [&](auto bins_from) HWY_ATTR {
    for (int i = 0; i < kBlockSamples; i += kLanes) hn::Store(bins_from(block + i), kI32, &bins[i]);
  };
  for (const Probe probe : probes) {
    if (kind == model::FeatureKind::lbp) {
      store([&](const std::int32_t* samples) HWY_ATTR { return lbp_bins(probe, samples); });
    } else if (probe.weights[2] == 0) {
      store([&](const std::int32_t* samples)
                HWY_ATTR { return haar_bins<false>(probe, samples, norm_index); });
    } else {
      store([&](const std::int32_t* samples)
                HWY_ATTR { return haar_bins<true>(probe, samples, norm_index); });
    }
    HWY_UNROLL(8)
    for (int i = 0; i < kBlockSamples; ++i) weights[bins[i]] += picks[i].weight;
    weights += std::ptrdiff_t{2} * bin_count(kind);
  }
}

}  // namespace
}  // namespace haar::kernels::train::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haar::kernels::train {

HWY_EXPORT(add_block);

void fill_block(const SampleRows& samples, const Pick* picks, std::uint32_t* block) {
  constexpr int kTogether = 8;  // Their words fill half a cache line of the block.
  for (int first = 0; first < kBlockSamples; first += kTogether) {
    std::array<const std::uint32_t*, kTogether> rows{};
    for (int i = 0; i < kTogether; ++i) rows[i] = samples.row(picks[first + i].sample);
    for (int index = 0; index < samples.row_words; ++index) {
      for (int i = 0; i < kTogether; ++i) block[index * kBlockSamples + first + i] = rows[i][index];
    }
  }
}

void find_splits(const Question& question, const SampleRows& blocks, std::span<const Pick> picks,
                 std::span<const Probe> probes, std::span<Split> splits) {
  const std::size_t bins = bin_count(question.kind);
  std::vector<int> weights(2 * bins * probes.size());
  for (int block = 0; block < question.blocks; ++block) {
    const int first = block * kBlockSamples;
    HWY_DYNAMIC_DISPATCH(add_block)
    (question.kind, reinterpret_cast<const std::int32_t*>(blocks.row(first)), blocks.row_words - 1,
     &picks[first], probes, weights.data() + (block < question.object_blocks ? 0 : bins));
  }
  for (std::size_t i = 0; i < probes.size(); ++i) splits[i] = best_split(question, &weights[2 * bins * i]);
}

}  // namespace haar::kernels::train
#endif
