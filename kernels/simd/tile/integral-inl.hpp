// The integral images of a tile, a row at a time.

#if defined(HAAR_SIMD_INTEGRAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_INTEGRAL_INL
#undef HAAR_SIMD_INTEGRAL_INL
#else
#define HAAR_SIMD_INTEGRAL_INL
#endif

#include <algorithm>

#include "kernels/simd/diagonals-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

// They have the plain layout at step 1, and the split one at step 2.
class Integrals {
 public:
  Integrals(const Plan& plan, int max_height)
      : pitch_(plan.layouts[Layout::plain].pitch),
        half_row_(plan.layouts[Layout::plain].tilted_offset / 2),
        half_diagonals_(half_row_ + max_height / 2 + 1),
        max_height_(max_height),
        has_tilted_(plan.cascade->has_tilted),
        values_(static_cast<std::size_t>(pitch_) * (max_height + 2)),
        diagonals_(plan.layouts[Layout::plain], has_tilted_ ? 2 * half_diagonals_ : 0) {
    std::fill_n(values_.at(0), kLanes + pitch_, 0);
  }

  // At step 2, `width` is an even number of vectors.
  void start_tile(int width, int step) {
    width_ = width;
    is_split_ = step == 2;
    rows_ = 0;
    diagonals_.clear();
  }

  HWY_NOINLINE void add_row(const std::uint8_t* pixels) {
    std::uint16_t* row = values_.at(kLanes + std::ptrdiff_t{++rows_} * pitch_);
    if (has_tilted_)
      row[is_split_ ? half_row_ - 1 : -1] = 0;  // What `Diagonals` reads left of the first column.
    is_split_ ? add_split_row(pixels, row) : add_plain_row(pixels, row);
  }

  [[nodiscard]] const std::uint16_t* values() const { return values_.at(kLanes); }

 private:
  HWY_INLINE void add_plain_row(const std::uint8_t* pixels, std::uint16_t* row) {
    const std::uint16_t* above = row - pitch_;
    U16 total = hn::Zero(kU16);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      const U16 before = sums_before(kU16, hn::BitCast(kU16, load_pixels(pixels + x)), total);
      hn::Store(hn::Add(hn::Load(kU16, above + x), before), kU16, row + x);
    }
    if (has_tilted_)
      diagonals_.add(row, width_, {.left = -1, .rising = rows_, .falling = max_height_ - rows_});
  }

  HWY_INLINE void add_split_row(const std::uint8_t* pixels, std::uint16_t* even) {
    std::uint16_t* odd = even + half_row_;
    const int pairs = width_ / 2;
    U16 total = hn::Zero(kU16);
    for (std::ptrdiff_t i = 0, pitch = pitch_; i < pairs; i += kLanes) {
      const auto [first, second] = PixelPairs(hn::BitCast(kU16, hn::Load(kU8, pixels + 2 * i)));
      const U16 before = sums_before(kU16, hn::Add(first, second), total);
      hn::Store(hn::Add(hn::Load(kU16, even + i - pitch), before), kU16, even + i);
      hn::Store(hn::Add(hn::Load(kU16, odd + i - pitch), hn::Add(before, first)), kU16, odd + i);
    }
    if (!has_tilted_) return;
    // The diagonals are split as the columns are.
    const auto place = [&](int diagonal) { return diagonal % 2 * half_diagonals_ + diagonal / 2; };
    for (const int x : {0, 1}) {
      diagonals_.add(x == 0 ? even : odd, pairs,
                     {.left = x == 0 ? half_row_ - 1 : -half_row_,
                      .rising = place(x + rows_),
                      .falling = place(x + max_height_ - rows_)});
    }
  }

  int pitch_;
  int half_row_;
  int half_diagonals_;
  int max_height_;
  bool has_tilted_;
  Buffer<std::uint16_t> values_;  // After one vector, for `Diagonals` to read.
  Diagonals diagonals_;
  int width_ = 0;
  bool is_split_ = false;
  int rows_ = 0;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
