// Vector types, and the few operations that Highway 1.0.3 lacks. Like every -inl file, this one is
// compiled once for each instruction set.

#if defined(HAAR_SIMD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_LANES_INL
#undef HAAR_SIMD_LANES_INL
#else
#define HAAR_SIMD_LANES_INL
#endif

#include "kernels/simd/targets.hpp"
// Highway, after its settings.
#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <new>

#include "kernels/simd/plan/plan.hpp"

// For a lambda on vectors in an inner loop.
#undef HAAR_LAMBDA
#if HWY_COMPILER_MSVC
#define HAAR_LAMBDA [[msvc::forceinline]]
#else
#define HAAR_LAMBDA HWY_ATTR __attribute__((always_inline))
#endif

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<std::uint8_t> kU8;
inline constexpr hn::ScalableTag<std::uint16_t> kU16;
inline constexpr hn::ScalableTag<std::int16_t> kI16;
inline constexpr hn::ScalableTag<std::uint32_t> kU32;
inline constexpr hn::ScalableTag<std::int32_t> kI32;
inline constexpr hn::ScalableTag<float> kF32;
inline constexpr hn::ScalableTag<double> kF64;

inline constexpr hn::Half<hn::ScalableTag<std::uint8_t>> kPixels;  // One for each 16-bit lane.

using U16 = hn::Vec<hn::ScalableTag<std::uint16_t>>;
using I16 = hn::Vec<hn::ScalableTag<std::int16_t>>;
using I32 = hn::Vec<hn::ScalableTag<std::int32_t>>;
using Mask = hn::Mask<hn::ScalableTag<std::int16_t>>;

// On Arm, the constructor of a std::array cannot inline that of a vector.
template <class Vector, std::size_t kCount>
using VectorArray = Vector[kCount];  // NOLINT(*-avoid-c-arrays)

// Windows in a vector.
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kI16));
inline constexpr int kHalfLanes = kLanes / 2;
// Most shuffles stay within a block of 128 bits.
inline constexpr int kBlockBytes = 16;
inline constexpr int kBlockLanes = 8;
inline constexpr int kBlocks = kLanes / kBlockLanes;

// A bit for each lane, the first lowest.
using LaneSet = std::uint32_t;
static_assert(kLanes <= 32 && std::endian::native == std::endian::little);

constexpr LaneSet first_lanes(int count) { return count >= 32 ? ~LaneSet{0} : (LaneSet{1} << count) - 1; }

// The lanes of a set, for a range-based loop.
class EachLane {
 public:
  explicit EachLane(LaneSet lanes) : rest_(lanes) {}
  [[nodiscard]] EachLane begin() const { return *this; }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
  bool operator==(std::default_sentinel_t /*end*/) const { return rest_ == 0; }
  int operator*() const { return std::countr_zero(rest_); }
  void operator++() { rest_ &= rest_ - 1; }

 private:
  LaneSet rest_;
};

template <class D>
HWY_INLINE LaneSet to_lane_set(D d, hn::Mask<D> mask) {
  std::array<std::uint8_t, 8> bytes;
  LaneSet lanes = 0;
  std::memcpy(&lanes, bytes.data(), hn::StoreMaskBits(d, mask, bytes.data()));
  return lanes;
}

template <class D>
HWY_INLINE hn::Mask<D> to_mask(D d, LaneSet lanes) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(std::uint64_t{lanes});
  return hn::LoadMaskBits(d, bytes.data());
}

// Aligned for vectors, and not initialised.
template <class Element>
class Buffer {
 public:
  explicit Buffer(std::size_t size) : memory_(hwy::AllocateAligned<Element>(size + 1)) {
    if (!memory_) throw std::bad_alloc();
  }
  [[nodiscard]] Element* at(std::ptrdiff_t index) const { return memory_.get() + index; }

 private:
  hwy::AlignedFreeUniquePtr<Element[]> memory_;  // NOLINT(*-avoid-c-arrays): Highway's type
};

HWY_INLINE I16 broadcast(const Constant& constant) {
  return hn::BitCast(kI16, hn::Set(kU32, constant.twice()));
}

HWY_INLINE I16 load_pixels(const std::uint8_t* pixels) {
  return hn::PromoteTo(kI16, hn::LoadU(kPixels, pixels));
}

// The two pixels that each lane holds.
struct PixelPairs {
  HWY_INLINE explicit PixelPairs(U16 pairs)
      : first(hn::And(pairs, hn::Set(kU16, 0xFF))), second(hn::ShiftRight<8>(pairs)) {}
  U16 first;
  U16 second;
};

template <class Vector, class Lanes>
HWY_INLINE Vector add_where(Lanes lanes, Vector sum, Vector term) {
  // Only AVX-512 can mask an addition; elsewhere a blend costs more than clearing the term.
  if constexpr (kLanes == 32) return hn::IfThenElse(lanes, hn::Add(sum, term), sum);
  return hn::Add(sum, hn::IfThenElseZero(lanes, term));
}

// Each 32-bit lane is the sum of the two products that lie in it.
HWY_INLINE I32 add_pairs_of_products(I16 first, I16 second) {
  I32 rest = hn::Zero(kI32);
  const I32 part = hn::ReorderWidenMulAccumulate(kI32, first, second, hn::Zero(kI32), rest);
  return hn::RearrangeToOddPlusEven(part, rest);
}

// Reads offsets in pairs, because these loads compete with those of the vectors.
template <int kCount>
HWY_INLINE std::array<std::size_t, kCount> load_offsets(const int* offsets) {
  std::array<std::size_t, kCount> loaded{};
  if constexpr (kCount % 2 == 1) loaded.back() = static_cast<std::uint32_t>(offsets[kCount - 1]);
  HWY_UNROLL(8)
  for (int i = 0; i + 1 < kCount; i += 2) {
    std::uint64_t pair = 0;
    std::memcpy(&pair, offsets + i, sizeof pair);
    loaded[i] = static_cast<std::uint32_t>(pair);
    loaded[i + 1] = pair >> 32;
  }
  return loaded;
}

template <int kParts, class D>
HWY_INLINE hn::Vec<D> load_parts_at(D d, const hn::TFromD<D>* base, const std::size_t* offsets) {
  if constexpr (kParts == 1) {
    return hn::LoadU(d, base + *offsets);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_parts_at<kParts / 2>(half, base, offsets + kParts / 2),
                       load_parts_at<kParts / 2>(half, base, offsets));
  }
}

// A vector in equal parts, each from `base` plus its own offset.
template <int kParts, class D>
HWY_INLINE hn::Vec<D> load_parts(D d, const hn::TFromD<D>* base, const int* offsets) {
  return load_parts_at<kParts>(d, base, load_offsets<kParts>(offsets).data());
}

// These hide from GCC how a value came about. It would otherwise load it anew for each use, or rebuild it
// from more parts than there are registers.
HWY_INLINE U16 once(U16 values) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && !HWY_COMPILER_MSVC
  asm("" : "+v"(values.raw));
#endif
  return values;
}

HWY_INLINE const std::uint16_t* once(const std::uint16_t* address) {
#if !HWY_COMPILER_MSVC
  asm("" : "+r"(address));
#endif
  return address;
}

// Fills each block with the last lane of the block `kDistance` before it, wrapping around, or with the very
// last lane if `kDistance` is 0.
template <int kDistance, class D>
HWY_INLINE hn::Vec<D> last_lane_of_earlier_block(D d, hn::Vec<D> values) {
  alignas(64) static constexpr std::array<std::int32_t, kHalfLanes> kSources = [] {
    std::array<std::int32_t, kHalfLanes> sources{};
    for (int i = 0; i < kHalfLanes; ++i) {
      sources.at(i) = kDistance == 0 ? kHalfLanes - 1 : (i / 4 + kBlocks - kDistance) % kBlocks * 4 + 3;
    }
    return sources;
  }();
  if constexpr (sizeof(hn::TFromD<D>) == 2) values = hn::TableLookupBytes(values, hn::Set(d, 0x0F0E));
  return hn::BitCast(
      d, hn::TableLookupLanes(hn::BitCast(kI32, values), hn::SetTableIndices(kI32, kSources.data())));
}

template <int kDistance = 1, class D>
HWY_INLINE hn::Vec<D> add_earlier_blocks(D d, hn::Vec<D> sums) {
  if constexpr (kDistance >= kBlocks) {
    return sums;
  } else {
    const auto earlier = hn::BitCast(kI32, last_lane_of_earlier_block<kDistance>(d, sums));
    const auto exists = to_mask(kI32, ~first_lanes(4 * kDistance));
    return add_earlier_blocks<2 * kDistance>(
        d, hn::Add(sums, hn::BitCast(d, hn::IfThenElseZero(exists, earlier))));
  }
}

// For each lane, `total` plus the values before that lane. Then adds all of them to `total`.
template <class D>
HWY_INLINE hn::Vec<D> sums_before(D d, hn::Vec<D> values, hn::Vec<D>& total) {
  auto sums = values;
  if constexpr (sizeof(hn::TFromD<D>) == 2) sums = hn::Add(sums, hn::ShiftLeftBytes<2>(d, sums));
  sums = hn::Add(sums, hn::ShiftLeftBytes<4>(d, sums));
  sums = add_earlier_blocks(d, hn::Add(sums, hn::ShiftLeftBytes<8>(d, sums)));
  const auto before = hn::Add(hn::Sub(sums, values), total);
  total = hn::Add(total, last_lane_of_earlier_block<0>(d, sums));
  return before;
}

// The sum of a strip, from the offsets of its `corners_of`.
template <class D>
HWY_INLINE hn::Vec<D> strip_sum(D d, const std::uint16_t* origin, const std::size_t* corners) {
  return hn::Sub(hn::Add(hn::LoadU(d, origin + corners[0]), hn::LoadU(d, origin + corners[1])),
                 hn::Add(hn::LoadU(d, origin + corners[2]), hn::LoadU(d, origin + corners[3])));
}

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
