// The contrast of each window in a row, for Haar features.

#if defined(HAAR_SIMD_CONTRAST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_CONTRAST_INL
#undef HAAR_SIMD_CONTRAST_INL
#else
#define HAAR_SIMD_CONTRAST_INL
#endif

#include <algorithm>
#include <vector>

#include "kernels/simd/lanes-inl.hpp"
#include "kernels/window_arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

// One window's exact `spread`.
[[nodiscard]] HWY_NOINLINE inline std::int64_t spread_at(const model::Tables& cascade,
                                                         const std::uint8_t* window, std::ptrdiff_t pitch) {
  const model::Rect rect = contrast_rect(cascade.window_width, cascade.window_height);
  I32 sum = hn::Zero(kI32);
  I32 squares = hn::Zero(kI32);
  for (int x = 0; x < rect.width; x += kLanes) {
    const Mask inside = to_mask(kI16, first_lanes(rect.width - x));
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
      const I16 pixels = hn::IfThenElseZero(inside, load_pixels(window + y * pitch + rect.x + x));
      sum = hn::Add(sum, add_pairs_of_products(pixels, hn::Set(kI16, 1)));
      squares = hn::Add(squares, add_pairs_of_products(pixels, pixels));
    }
  }
  const auto total = [](I32 lanes)
                         HWY_ATTR { return hn::GetLane(hn::SumOfLanes(kU32, hn::BitCast(kU32, lanes))); };
  return spread(pixels_in(rect, false), static_cast<int>(total(sum)), total(squares));
}

// Sums are kept by pairs of columns, which halves the work along a row. They start a column left of the tile,
// so that a window of even width at step 2 covers whole pairs. Other windows also need each pair's first
// column.
class Contrast {
 public:
  explicit Contrast(const model::Tables& cascade)
      : rect_(contrast_rect(cascade.window_width, cascade.window_height)),
        length_(row_length(cascade.window_width)),
        mid_grey_(length_, kMidGrey),
        sums_(length_),
        pair_squares_(length_ / 2),
        first_squares_(length_ / 2),
        sum_totals_(length_ + kLanes),
        square_totals_(length_ + kLanes) {}

  HWY_NOINLINE void start_tile(int width, int step) {
    width_ = width;
    step_ = step;
    rows_ = 0;
    std::fill_n(sums_.at(0), width, 0);
    std::fill_n(pair_squares_.at(0), width / 2, 0);
    std::fill_n(first_squares_.at(0), width / 2, 0);
  }

  // Slides each column's sums down by a row. Pixels count less 128, which leaves the variance as it is and
  // lets a column's sum fit 16 bits and a window's squares 32. The earlier rows must still lie above this
  // one, each with a value before it.
  HWY_NOINLINE void add_row(const std::uint8_t* pixels, std::ptrdiff_t pitch) {
    const std::uint8_t* newest = pixels - 1;
    const std::uint8_t* oldest = ++rows_ > rect_.height ? newest - rect_.height * pitch : mid_grey_.data();
    std::int16_t* sums = sums_.at(0);
    int* pair_squares = pair_squares_.at(0);
    int* first_squares = first_squares_.at(0);
    const bool splits_pairs = windows_split_pairs();
    const auto add_to = [](int* place, I32 change)
                            HAAR_LAMBDA { hn::Store(hn::Add(hn::Load(kI32, place), change), kI32, place); };
    for (std::ptrdiff_t x = 0, width = width_; x < width; x += kLanes) {
      const I16 entering = load_pixels(newest + x);
      const I16 leaving = load_pixels(oldest + x);
      const I16 change = hn::Sub(entering, leaving);
      hn::Store(hn::Add(hn::Load(kI16, sums + x), change), kI16, sums + x);
      const I16 both = hn::Sub(hn::Add(entering, leaving), hn::Set(kI16, 2 * kMidGrey));
      add_to(pair_squares + x / 2, add_pairs_of_products(change, both));
      if (splits_pairs) add_to(first_squares + x / 2, add_pairs_of_products(firsts_of(change), both));
    }
  }

  // The deviations, in whole vectors, of the windows whose last row but one was the latest added.
  HWY_NOINLINE void measure(int windows, std::int16_t* deviations) {
    add_up_columns();
    const auto per_pixel = hn::Set(kF32, static_cast<float>(1.0 / area()));
    // For the windows that start at every other column from `x` on.
    const auto reader_from = [&](int x) HAAR_LAMBDA {
      return [per_pixel, sums = sum_totals_.at(0), squares = square_totals_.at(0),
              left = place_of(x + rect_.x + 1),
              right = place_of(x + rect_.x + 1 + rect_.width)](std::ptrdiff_t first) HAAR_LAMBDA {
        const auto mean_of = [&](const int* totals) HAAR_LAMBDA {
          const I32 sum =
              hn::Sub(hn::LoadU(kI32, totals + right + first), hn::LoadU(kI32, totals + left + first));
          return hn::Mul(hn::ConvertTo(kF32, sum), per_pixel);
        };
        const auto mean = mean_of(sums);
        const auto variance = hn::Max(hn::NegMulAdd(mean, mean, mean_of(squares)), hn::Zero(kF32));
        // Adding 2^23 rounds it to a whole number, which is left in the low half of each lane.
        return hn::BitCast(
            kI16, hn::MulAdd(hn::Sqrt(variance), hn::Set(kF32, kDeviationScale), hn::Set(kF32, 0x1p23F)));
      };
    };
    const auto even = reader_from(0);
    const auto odd = reader_from(1);
    const bool is_dense = step_ == 1;
    for (std::ptrdiff_t i = 0; i < windows; i += kLanes) {
      hn::Store(is_dense ? hn::OddEven(hn::ShiftLeftLanes<1>(kI16, odd(i / 2)), even(i / 2))
                         : hn::ConcatEven(kI16, even(i + kHalfLanes), even(i)),
                kI16, deviations + i);
    }
  }

  [[nodiscard]] int area() const { return pixels_in(rect_, false); }

 private:
  static constexpr std::uint8_t kMidGrey = 128;

  [[nodiscard]] bool windows_split_pairs() const { return step_ == 1 || rect_.width % 2 == 1; }
  static HWY_INLINE I16 firsts_of(I16 pairs) { return hn::OddEven(hn::Zero(kI16), pairs); }

  // Of the totals before a column. Those of the even columns come first.
  [[nodiscard]] std::ptrdiff_t place_of(int x) const { return x % 2 * length_ / 2 + x / 2; }

  HWY_INLINE void add_up_columns() {
    const std::int16_t* sums = sums_.at(0);
    const int* pair_squares = pair_squares_.at(0);
    const int* first_squares = first_squares_.at(0);
    int* sum_totals = sum_totals_.at(0);
    int* square_totals = square_totals_.at(0);
    const std::ptrdiff_t odd = place_of(1);
    const bool splits_pairs = windows_split_pairs();
    const I16 ones = hn::Set(kI16, 1);
    I32 sum = hn::Zero(kI32);
    I32 square = hn::Zero(kI32);
    for (std::ptrdiff_t i = 0, pairs = width_ / 2; i < pairs; i += kHalfLanes) {
      const I16 columns = hn::Load(kI16, sums + 2 * i);
      const I32 sums_so_far = sums_before(kI32, add_pairs_of_products(columns, ones), sum);
      const I32 squares_so_far = sums_before(kI32, hn::Load(kI32, pair_squares + i), square);
      hn::Store(sums_so_far, kI32, sum_totals + i);
      hn::Store(squares_so_far, kI32, square_totals + i);
      if (!splits_pairs) continue;
      hn::Store(hn::Add(sums_so_far, add_pairs_of_products(columns, firsts_of(ones))), kI32,
                sum_totals + odd + i);
      hn::Store(hn::Add(squares_so_far, hn::Load(kI32, first_squares + i)), kI32, square_totals + odd + i);
    }
  }

  model::Rect rect_;
  std::ptrdiff_t length_;
  std::vector<std::uint8_t> mid_grey_;  // What leaves the sums until they cover enough rows.
  Buffer<std::int16_t> sums_;           // By column.
  Buffer<int> pair_squares_;
  Buffer<int> first_squares_;
  Buffer<int> sum_totals_;  // These two run along the row.
  Buffer<int> square_totals_;
  int width_ = 0;
  int step_ = 1;
  int rows_ = 0;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
