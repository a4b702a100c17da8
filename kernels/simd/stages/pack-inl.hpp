// Puts scattered windows side by side, so that plain loads can serve them again. Their pixels are transposed
// and integrated anew, which moves half as many bytes as copying their integrals would.

#if defined(HAAR_SIMD_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_PACK_INL
#undef HAAR_SIMD_PACK_INL
#else
#define HAAR_SIMD_PACK_INL
#endif

#include <algorithm>
#include <array>
#include <span>

#include "kernels/simd/diagonals-inl.hpp"
#include "kernels/simd/stages/nodes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class PackedWindows {
 public:
  explicit PackedWindows(const Plan& plan)
      : cascade_(plan.cascade),
        pitch_(plan.layouts[Layout::packed].pitch),
        values_(static_cast<std::size_t>(pitch_) * (cascade_->window_height + 1) + kLanes),
        diagonals_(
            plan.layouts[Layout::packed],
            cascade_->has_tilted ? (cascade_->window_width + cascade_->window_height + 1) * kLanes : 0) {
    // The first row stays 0. `Diagonals` also reads the padding between rows.
    std::fill_n(values_.at(0), kLanes + pitch_ * (cascade_->has_tilted ? cascade_->window_height : 1), 0);
  }

  // Takes up to a vector of the windows in a `Tile` or on a `Shelf`.
  template <class Store>
  void pack(const Store& store, std::span<const int> windows, bool with_losses) {
    lanes_ = first_lanes(static_cast<int>(windows.size()));
    // Idle lanes repeat the first window.
    windows_.fill(windows[0]);
    std::ranges::copy(windows, windows_.begin());
    const auto each_window = [&](auto value_of) HAAR_LAMBDA {
      std::array<decltype(value_of(0)), kLanes> values;
      for (int lane = 0; lane < kLanes; ++lane) values[lane] = value_of(windows_[lane]);
      return values;
    };
    positions_ = each_window([&](int window) { return store.pixel_offset(window); });
    if (store.has_contrast()) deviations_ = each_window([&](int window) { return store.deviation(window); });
    if (with_losses) losses_ = each_window([&](int window) { return store.loss(window); });
    integrate(store.pixels(), store.pixel_pitch());
  }

  [[nodiscard]] WindowVector vector() const {
    return {.offset = 0, .first_window = 0, .live = lanes_, .doubtful = 0};
  }
  [[nodiscard]] int window(int lane) const { return windows_[lane]; }
  [[nodiscard]] std::int16_t loss(int lane) const { return losses_[lane]; }
  [[nodiscard]] Source source() {
    return {Layout::packed, values_.at(kLanes), deviations_.data(), losses_.data()};
  }

 private:
  // Of the squares that are transposed, in pairs of pixels. A larger one would not fit the registers.
  static constexpr int kSide = std::max(kLanes / 2, kBlockLanes);

  // Swaps parts between two vectors, which is one step of a transposition.
  template <int kPartLanes>
  static HWY_INLINE void exchange(U16& first, U16& second) {
    const U16 old = first;
    if constexpr (kPartLanes < kBlockLanes) {
      const hn::ScalableTag<hwy::UnsignedFromSize<sizeof(std::uint16_t) * kPartLanes>> d;
      first = hn::BitCast(kU16, hn::InterleaveLower(d, hn::BitCast(d, old), hn::BitCast(d, second)));
      second = hn::BitCast(kU16, hn::InterleaveUpper(d, hn::BitCast(d, old), hn::BitCast(d, second)));
    } else {
      const U16 crossed = hn::SwapAdjacentBlocks(hn::OddEvenBlocks(old, second));
      first = hn::OddEvenBlocks(crossed, old);
      second = hn::OddEvenBlocks(second, crossed);
    }
  }

  // Fills some rows from `load_two(first)`, and transposes each square of that many values.
  template <int kRows, class LoadTwo>
  static HWY_INLINE void load_squares(LoadTwo load_two, int first, U16* rows) {
    constexpr int kHalf = kRows / 2;
    if constexpr (kRows == 2) {
      load_two(first, rows);
    } else {
      load_squares<kHalf>(load_two, first, rows);
      load_squares<kHalf>(load_two, first + kHalf, rows + kHalf);
    }
    HWY_UNROLL(16)
    for (int i = 0; i < kHalf; ++i) exchange<kHalf>(rows[i], rows[i + kHalf]);
  }

  // Interleaving leaves the eight columns of a block in bit-reversed order.
  static constexpr int row_with_column(int x) { return (x & ~5) | (x & 1) << 2 | (x & 4) >> 2; }

  HWY_NOINLINE void integrate(const std::uint8_t* pixels, std::ptrdiff_t pixel_pitch) {
    const int width = cascade_->window_width;
    const int height = cascade_->window_height;
    const std::ptrdiff_t pitch = pitch_;
    const bool has_tilted = cascade_->has_tilted;
    if (has_tilted) diagonals_.clear();
    std::uint16_t* row = values_.at(kLanes);
    for (int y = 1; y <= height; ++y, pixels += pixel_pitch) {
      row += pitch;
      U16 sum = hn::Zero(kU16);
      hn::Store(sum, kU16, row);
      for (int x = 0; x < width; x += 2 * kSide)
        integrate_square(pixels + x, width - x, row + std::ptrdiff_t{x + 1} * kLanes, pitch, sum);
      if (has_tilted) {
        diagonals_.add(row, (width + 1) * kLanes,
                       {.left = -kLanes, .rising = y * kLanes, .falling = (height - y) * kLanes});
      }
    }
  }

  // Goes on along a row, whose pixels so far add up to `sum`.
  HWY_INLINE void integrate_square(const std::uint8_t* pixels, int pixels_left, std::uint16_t* values,
                                   std::ptrdiff_t pitch, U16& sum) const {
    const auto load_two = [&](int first, U16* rows) HAAR_LAMBDA {
      const auto low = load_offsets<2>(&positions_[first]);
      const auto high = load_offsets<2>(&positions_[kLanes - kSide + first]);
      for (const int i : {0, 1}) {
        rows[i] = once(hn::BitCast(
            kU16, load_parts_at<kLanes / kSide>(kU8, pixels, std::array{low[i], high[i]}.data())));
      }
    };
    VectorArray<U16, kSide> rows;
    load_squares<kSide>(load_two, 0, rows);
    const std::uint16_t* above = values - pitch;
    const auto add = [&](std::ptrdiff_t x, U16 column) HAAR_LAMBDA {
      sum = hn::Add(sum, column);
      hn::Store(hn::Add(sum, hn::Load(kU16, above + x * kLanes)), kU16, values + x * kLanes);
    };
    HWY_UNROLL(16)
    for (int x = 0; x < 2 * kSide; x += 2) {
      if (x > 0 && x >= pixels_left) break;
      const auto [first, second] = PixelPairs(rows[row_with_column(x / 2)]);
      add(x, first);
      add(x + 1, second);
    }
  }

  alignas(2 * kLanes) std::array<std::int16_t, kLanes> deviations_{};
  alignas(2 * kLanes) std::array<std::int16_t, kLanes> losses_{};
  const model::Tables* cascade_;
  int pitch_;
  Buffer<std::uint16_t> values_;  // After one vector, for `Diagonals` to read.
  Diagonals diagonals_;
  LaneSet lanes_ = 0;
  std::array<int, kLanes> windows_{};
  std::array<int, kLanes> positions_{};
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
