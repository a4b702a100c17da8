// The integral images of a tile, a row at a time.

#if defined(HAAR_SIMD_INTEGRAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_INTEGRAL_INL
#undef HAAR_SIMD_INTEGRAL_INL
#else
#define HAAR_SIMD_INTEGRAL_INL
#endif

#include <algorithm>

#include "kernels/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class Integrals {
 public:
  Integrals(const Plan& plan, int max_height)
      : layout_(&plan.layouts[Layout::plain]),
        has_tilted_(plan.cascade->has_tilted),
        max_height_(max_height),
        plain_(2UZ * layout_->pitch * (max_height + 1) + kLanes),
        split_(plain_.at(std::ptrdiff_t{layout_->pitch} * (max_height + 1))),
        rising_(layout_->tilted_offset + max_height),
        falling_(layout_->tilted_offset + max_height + 1) {}

  // `width` is an even number of vectors. The split layout is kept only at step 2.
  HWY_NOINLINE void start_tile(int width, int step) {
    width_ = width;
    is_split_ = step == 2;
    rows_ = 0;
    std::fill_n(plain_.at(0), layout_->pitch, 0);
    std::fill_n(split_, layout_->pitch, 0);
    if (!has_tilted_) return;
    std::fill_n(rising_.at(0), width + max_height_, 0);
    std::fill_n(falling_.at(0), width + max_height_ + 1, 0);
  }

  // The value before `pixels` must exist, but does not matter.
  HWY_NOINLINE void add_row(const std::uint16_t* pixels) {
    ++rows_;
    std::uint16_t* row = plain_.at(offset_of_row(rows_));
    const std::uint16_t* above = row - layout_->pitch;
    U16 total = hn::Zero(kU16);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      const U16 before = sums_before(kU16, hn::Load(kU16, pixels + x), total);
      hn::Store(hn::Add(hn::Load(kU16, above + x), before), kU16, row + x);
    }
    if (has_tilted_) add_tilted_row(pixels, row);
    if (!is_split_) return;
    split_row(offset_of_row(rows_));
    if (has_tilted_) split_row(offset_of_row(rows_) + layout_->tilted_offset);
  }

  [[nodiscard]] int offset_of_row(int y) const { return y * layout_->pitch; }
  [[nodiscard]] const std::uint16_t* plain() const { return plain_.at(0); }
  [[nodiscard]] const std::uint16_t* split() const { return split_; }

 private:
  // Each row of a triangle is the difference of two sums from the row's start, and those lie on two
  // diagonals. What a diagonal held before it entered the tile cancels in every rectangle.
  void add_tilted_row(const std::uint16_t* pixels, std::uint16_t* row) {
    const std::uint16_t* above = row - layout_->pitch;
    std::uint16_t* tilted = row + layout_->tilted_offset;
    std::uint16_t* rising = rising_.at(rows_);
    std::uint16_t* falling = falling_.at(max_height_ - rows_);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      const U16 before = hn::Sub(hn::Load(kU16, row + x), hn::Load(kU16, above + x));
      const U16 right_ends = hn::Add(hn::LoadU(kU16, rising + x), before);
      const U16 left_ends =
          hn::Add(hn::LoadU(kU16, falling + x), hn::Sub(before, hn::LoadU(kU16, pixels + x - 1)));
      hn::StoreU(right_ends, kU16, rising + x);
      hn::StoreU(left_ends, kU16, falling + x);
      hn::Store(hn::Sub(right_ends, left_ends), kU16, tilted + x);
    }
  }

  void split_row(int offset) {
    const std::uint16_t* row = plain_.at(offset);
    std::uint16_t* even = split_ + offset;
    std::uint16_t* odd = even + layout_->tilted_offset / 2;
    for (int x = 0, width = width_; x < width; x += 2 * kLanes) {
      const U16 first = hn::Load(kU16, row + x);
      const U16 second = hn::Load(kU16, row + x + kLanes);
      hn::Store(hn::ConcatEven(kU16, second, first), kU16, even + x / 2);
      hn::Store(hn::ConcatOdd(kU16, second, first), kU16, odd + x / 2);
    }
  }

  const Layout* layout_;
  bool has_tilted_;
  int max_height_;
  Buffer<std::uint16_t> plain_;
  std::uint16_t* split_;
  Buffer<std::uint16_t> rising_;   // By x + y.
  Buffer<std::uint16_t> falling_;  // By x - y.
  int width_ = 0;
  bool is_split_ = false;
  int rows_ = 0;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
