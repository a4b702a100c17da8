// The contrast of each window in a row, for Haar features.

#if defined(HAAR_SIMD_CONTRAST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_CONTRAST_INL
#undef HAAR_SIMD_CONTRAST_INL
#else
#define HAAR_SIMD_CONTRAST_INL
#endif

#include <algorithm>

#include "kernels/simd/lanes-inl.hpp"
#include "kernels/window_arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

// One window's exact `spread`, from the pixels that its plain integral holds.
[[nodiscard]] HWY_NOINLINE inline std::int64_t spread_at(const model::Tables& cascade,
                                                         const std::uint16_t* integral,
                                                         std::ptrdiff_t pitch) {
  const model::Rect rect = contrast_rect(cascade.window_width, cascade.window_height);
  I32 sum = hn::Zero(kI32);
  I32 squares = hn::Zero(kI32);
  for (int x = 0; x < rect.width; x += kLanes) {
    const Mask inside = to_mask(kI16, first_lanes(rect.width - x));
    const auto column_down_to = [&](int y) HWY_ATTR {
      const std::uint16_t* corner = integral + (rect.y + y) * pitch + rect.x + x;
      return hn::BitCast(kI16, hn::Sub(hn::LoadU(kU16, corner + 1), hn::LoadU(kU16, corner)));
    };
    I16 above = column_down_to(0);
    for (int y = 1; y <= rect.height; ++y) {
      const I16 below = column_down_to(y);
      const I16 pixels = hn::IfThenElseZero(inside, hn::Sub(below, above));
      sum = hn::Add(sum, add_pairs_of_products(pixels, hn::Set(kI16, 1)));
      squares = hn::Add(squares, add_pairs_of_products(pixels, pixels));
      above = below;
    }
  }
  const auto total = [](I32 lanes)
                         HWY_ATTR { return hn::GetLane(hn::SumOfLanes(kU32, hn::BitCast(kU32, lanes))); };
  return spread(pixels_in(rect, false), static_cast<int>(total(sum)), total(squares));
}

class Contrast {
 public:
  explicit Contrast(const model::Tables& cascade)
      : rect_(contrast_rect(cascade.window_width, cascade.window_height)),
        length_(row_length(cascade.window_width)),
        rows_(rect_.height * length_),
        columns_(4 * length_) {}

  HWY_NOINLINE void start_tile(int width) {
    width_ = width;
    oldest_ = 0;
    for (int y = 0; y < rect_.height; ++y) std::fill_n(rows_.at(y * length_), width, 0);
    std::fill_n(columns_.at(0), 4 * length_, 0);
  }

  // Slides each column's sums down by a row. Pixels count less 128, which leaves the variance as it is
  // and lets a window's squares fit 31 bits.
  HWY_NOINLINE void add_row(const std::uint16_t* pixels) {
    std::int16_t* oldest = rows_.at(oldest_ * length_);
    oldest_ = oldest_ + 1 == rect_.height ? 0 : oldest_ + 1;
    int* sums = columns_.at(0);
    int* squares = columns_.at(length_);
    for (int x = 0, width = width_; x < width; x += kHalfLanes) {
      const auto entering =
          hn::Sub(hn::BitCast(kHalfI16, hn::Load(kHalfU16, pixels + x)), hn::Set(kHalfI16, 128));
      const auto leaving = hn::Load(kHalfI16, oldest + x);
      hn::Store(entering, kHalfI16, oldest + x);
      const auto change = hn::Sub(entering, leaving);
      const auto change_of_square = hn::Mul(change, hn::Add(entering, leaving));
      hn::Store(hn::Add(hn::Load(kI32, sums + x), hn::PromoteTo(kI32, change)), kI32, sums + x);
      hn::Store(hn::Add(hn::Load(kI32, squares + x), hn::PromoteTo(kI32, change_of_square)), kI32,
                squares + x);
    }
  }

  // The deviations, in whole vectors, of the windows whose last row but one was the latest added.
  HWY_NOINLINE void measure(int windows, int step, std::int16_t* deviations) {
    int* sums = columns_.at(2 * length_);
    int* squares = columns_.at(3 * length_);
    const int* column_sums = columns_.at(0);
    const int* column_squares = columns_.at(length_);
    I32 sum = hn::Zero(kI32);
    I32 square = hn::Zero(kI32);
    for (int x = 0, width = width_; x < width; x += kHalfLanes) {
      hn::Store(sums_before(kI32, hn::Load(kI32, column_sums + x), sum), kI32, sums + x);
      hn::Store(sums_before(kI32, hn::Load(kI32, column_squares + x), square), kI32, squares + x);
    }

    const auto per_pixel = hn::Set(kF32, static_cast<float>(1.0 / area()));
    const auto sums_from = [rect = rect_](const int* totals) HWY_ATTR {
      return hn::Sub(hn::LoadU(kI32, totals + rect.x + rect.width), hn::LoadU(kI32, totals + rect.x));
    };
    const auto means_from = [&](const int* totals) HWY_ATTR {
      const I32 first = sums_from(totals);
      return hn::Mul(
          hn::ConvertTo(kF32,
                        step == 1 ? first : hn::ConcatEven(kI32, sums_from(totals + kHalfLanes), first)),
          per_pixel);
    };
    for (std::ptrdiff_t i = 0; i < round_up(windows, kLanes); i += kHalfLanes) {
      const auto mean = means_from(sums + i * step);
      const auto variance =
          hn::Max(hn::NegMulAdd(mean, mean, means_from(squares + i * step)), hn::Zero(kF32));
      const auto deviation =
          hn::MulAdd(hn::Sqrt(variance), hn::Set(kF32, kDeviationScale), hn::Set(kF32, 0.5F));
      hn::Store(hn::DemoteTo(kHalfI16, hn::ConvertTo(kI32, deviation)), kHalfI16, deviations + i);
    }
  }

  [[nodiscard]] int area() const { return pixels_in(rect_, false); }

 private:
  model::Rect rect_;
  std::ptrdiff_t length_;
  Buffer<std::int16_t> rows_;  // A ring of the rows that the columns' sums cover.
  Buffer<int> columns_;        // Their sums and squares, then the running totals of both along the row.
  int width_ = 0;
  int oldest_ = 0;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
