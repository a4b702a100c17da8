#include "kernels/simd/draw_view.hpp"

#include <algorithm>
#include <cstdlib>

#include "kernels/simd/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/draw_view.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {
namespace {

// A gather reads four bytes for a pair of taps, at 32-bit offsets.
constexpr int kGatherBytes = 4;
constexpr std::ptrdiff_t kMaxGatherPitch = INT32_MAX / (kHalfLanes + 2);

// Along one axis of the source, where a vector of the view's pixels begins and ends.
struct Run {
  Run(const ViewAxis& axis, int x, int y) : first(axis.at(x, y)), last(axis.at(x + kHalfLanes - 1, y)) {}

  [[nodiscard]] int lowest_pixel() const { return static_cast<int>(std::min(first, last) >> kViewShift); }
  [[nodiscard]] int highest_pixel() const { return static_cast<int>(std::max(first, last) >> kViewShift); }

  [[nodiscard]] bool lies_below(int end) const {
    return std::min(first, last) >= 0 && std::max(first, last) >> kViewShift < end;
  }
  [[nodiscard]] bool misses(int size) const {
    return side_of_fringe(first, size) * side_of_fringe(last, size) > 0;
  }

  std::int64_t first;
  std::int64_t last;
};

// Counted from the run's lowest whole pixel.
HWY_INLINE I32 positions_of(const Run& run, int step) {
  return hn::Add(hn::Set(kI32, static_cast<int>(run.first - std::int64_t{run.lowest_pixel()} * kViewUnit)),
                 hn::Mul(hn::Iota(kI32, 0), hn::Set(kI32, step)));
}

HWY_INLINE I32 low_byte(I32 words) { return hn::And(words, hn::Set(kI32, 255)); }

HWY_INLINE I32 mix(I32 first, I32 second, I32 positions) {
  const I32 weight = low_byte(hn::ShiftRight<kViewShift - 8>(positions));
  return hn::Add(hn::ShiftLeft<8>(first), hn::Mul(hn::Sub(second, first), weight));
}

HWY_INLINE I32 mix_in_row(const std::uint8_t* row, I32 offsets, I32 xs) {
  const I32 taps = hn::GatherOffset(kI32, reinterpret_cast<const std::int32_t*>(row), offsets);
  return mix(low_byte(taps), low_byte(hn::ShiftRight<8>(taps)), xs);
}

HWY_INLINE void draw_inside(const GreyPlane& source, const View& view, const Run& columns, const Run& rows,
                            std::uint8_t* pixels) {
  // A gather's offsets must not be negative, so they count from the row that comes first in memory.
  const int first_row = source.pitch < 0 ? rows.highest_pixel() : rows.lowest_pixel();
  const std::uint8_t* upper = source.row(first_row) + columns.lowest_pixel();
  const I32 xs = positions_of(columns, view.x.across);
  const I32 ys = positions_of(rows, view.y.across);
  const I32 rows_down =
      hn::Sub(hn::ShiftRight<kViewShift>(ys), hn::Set(kI32, first_row - rows.lowest_pixel()));
  const I32 offsets = hn::Add(hn::Mul(rows_down, hn::Set(kI32, static_cast<int>(source.pitch))),
                              hn::ShiftRight<kViewShift>(xs));
  const I32 sum = mix(mix_in_row(upper, offsets, xs), mix_in_row(upper + source.pitch, offsets, xs), ys);
  const hn::Rebind<std::uint8_t, hn::ScalableTag<float>> bytes;
  hn::StoreU(hn::DemoteTo(bytes, hn::ShiftRight<16>(hn::Add(sum, hn::Set(kI32, 32768)))), bytes, pixels);
}

void draw_one_row(const GreyPlane source, const View view, int y, std::uint8_t* row) {
  const bool can_gather = std::abs(source.pitch) <= kMaxGatherPitch;
  for (int x = 0; x < view.width; x += kHalfLanes) {
    const int count = std::min(kHalfLanes, view.width - x);
    const Run columns(view.x, x, y);
    const Run rows(view.y, x, y);
    if (can_gather && count == kHalfLanes && columns.lies_below(source.width + 1 - kGatherBytes) &&
        rows.lies_below(source.height - 1)) {
      draw_inside(source, view, columns, rows, row + x);
    } else if (columns.misses(source.width) || rows.misses(source.height)) {
      std::fill_n(row + x, count, kViewBackground);
    } else {
      for (int i = x; i < x + count; ++i) row[i] = view_pixel(source, view, i, y);
    }
  }
}

}  // namespace
}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haar::kernels::simd {

HWY_EXPORT(draw_one_row);

void draw_view_row(const GreyPlane& source, const View& view, int y, std::uint8_t* row) {
  HWY_DYNAMIC_DISPATCH(draw_one_row)(source, view, y, row);
}

}  // namespace haar::kernels::simd
#endif
