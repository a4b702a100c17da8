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

// The sum and the sum of squares of a window's pixels less 128, which has the same spread and fits 31 bits.
struct Moments {
  int sum = 0;
  int squares = 0;
};

class Contrast {
 public:
  explicit Contrast(const model::Tables& cascade)
      : rect_(contrast_rect(cascade.window_width, cascade.window_height)),
        area_(rect_.width * rect_.height),
        length_(row_length(cascade.window_width)),
        rows_(static_cast<std::size_t>(rect_.height) * length_),
        columns_(std::size_t{4} * length_),
        moments_(std::size_t{2} * kTileWidth),
        deviations_(kTileWidth) {}

  void start_tile(int width) {
    width_ = width;
    oldest_ = 0;
    for (int y = 0; y < rect_.height; ++y) std::fill_n(rows_.at(y * length_), width, 0);
    std::fill_n(columns_.at(0), 4 * length_, 0);
  }

  // Slides each column's sums down by a row.
  void add_row(const std::uint16_t* pixels) {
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

  // Measures the windows whose last row but one was the latest added.
  void measure(int windows, int step) {
    for (const int quantity : {0, 1}) sum_windows(quantity, windows, step);
    const auto per_pixel = hn::Set(kF32, static_cast<float>(1.0 / area_));
    const int* sums = moments_.at(0);
    const int* squares = moments_.at(kTileWidth);
    std::int16_t* deviations = deviations_.at(0);
    for (int i = 0; i < round_up(windows, kLanes); i += kHalfLanes) {
      const auto mean = hn::Mul(hn::ConvertTo(kF32, hn::Load(kI32, sums + i)), per_pixel);
      const auto mean_square = hn::Mul(hn::ConvertTo(kF32, hn::Load(kI32, squares + i)), per_pixel);
      const auto variance = hn::Max(hn::NegMulAdd(mean, mean, mean_square), hn::Zero(kF32));
      const auto deviation =
          hn::MulAdd(hn::Sqrt(variance), hn::Set(kF32, kDeviationScale), hn::Set(kF32, 0.5F));
      hn::Store(hn::DemoteTo(kHalfI16, hn::ConvertTo(kI32, deviation)), kHalfI16, deviations + i);
    }
  }

  [[nodiscard]] const std::int16_t* deviations() const { return deviations_.at(0); }
  [[nodiscard]] Moments moments(int window) const {
    return {*moments_.at(window), *moments_.at(kTileWidth + window)};
  }
  [[nodiscard]] float norm(Moments moments) const { return contrast_norm(spread_of(moments)); }

  // Which of the vector of windows from `first` on are not flat.
  [[nodiscard]] LaneSet not_flat(int first) const {
    const I16 deviation = hn::Load(kI16, deviations_.at(first));
    const I16 limit = hn::Set(kI16, 10 * kDeviationScale);
    LaneSet lanes = to_lane_set(kI16, hn::Gt(deviation, limit));
    for (LaneSet ties = to_lane_set(kI16, hn::Eq(deviation, limit)); ties != 0; ties &= ties - 1) {
      const int lane = std::countr_zero(ties);
      if (!is_flat(area_, spread_of(moments(first + lane)))) lanes |= LaneSet{1} << lane;
    }
    return lanes;
  }

 private:
  [[nodiscard]] std::int64_t spread_of(Moments moments) const {
    return spread(area_, moments.sum, moments.squares);
  }

  void sum_windows(int quantity, int windows, int step) {
    const int* columns = columns_.at(quantity * length_);
    int* before = columns_.at((2 + quantity) * length_);
    I32 total = hn::Zero(kI32);
    for (int x = 0, width = width_; x < width; x += kHalfLanes) {
      hn::Store(sums_before(kI32, hn::Load(kI32, columns + x), total), kI32, before + x);
    }
    const int* left = before + rect_.x;
    const int* right = left + rect_.width;
    const auto sums_from = [&](int x) HWY_ATTR {
      return hn::Sub(hn::LoadU(kI32, right + x), hn::LoadU(kI32, left + x));
    };
    int* sums = moments_.at(quantity * kTileWidth);
    for (int i = 0; i < round_up(windows, kLanes); i += kHalfLanes) {
      const I32 first = sums_from(i * step);
      hn::Store(step == 1 ? first : hn::ConcatEven(kI32, sums_from(2 * i + kHalfLanes), first), kI32,
                sums + i);
    }
  }

  model::Rect rect_;
  int area_;
  int length_;
  Buffer<std::int16_t> rows_;  // A ring of the rows that the columns' sums cover.
  Buffer<int> columns_;        // Their sums and squares, then the running totals of both along the row.
  Buffer<int> moments_;        // By window: the sums, then the squares.
  Buffer<std::int16_t> deviations_;
  int width_ = 0;
  int oldest_ = 0;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
