// Copies scattered windows side by side, so that plain loads can serve them again.

#if defined(HAAR_SIMD_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_PACK_INL
#undef HAAR_SIMD_PACK_INL
#else
#define HAAR_SIMD_PACK_INL
#endif

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "kernels/simd/stages/nodes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class PackedWindows {
 public:
  explicit PackedWindows(const Plan& plan)
      : values_(static_cast<std::size_t>(plan.layouts[Layout::packed].pitch) *
                (plan.cascade->window_height + 1)),
        batch_of_run_(plan.runs.size()) {}

  // Starts on up to a vector of the windows in a `Tile` or on a `Shelf`.
  template <class Store>
  void start_batch(const Store& store, std::span<const int> windows, bool with_losses) {
    integrals_ = store.plain();
    ++batch_;
    lanes_ = first_lanes(static_cast<int>(windows.size()));
    // Idle lanes repeat the first window.
    windows_.fill(windows[0]);
    std::ranges::copy(windows, windows_.begin());
    const auto each_window = [&](auto value_of) {
      std::array<decltype(value_of(0)), kLanes> values;
      std::ranges::transform(windows_, values.begin(), value_of);
      return values;
    };
    positions_ = each_window([&](int window) { return store.plain_offset(window); });
    if (store.has_contrast()) deviations_ = each_window([&](int window) { return store.deviation(window); });
    if (with_losses) losses_ = each_window([&](int window) { return store.loss(window); });
  }

  // Copies those of the runs that the batch lacks.
  HWY_NOINLINE void fetch(std::span<const Run> runs) {
    const std::uint64_t batch = batch_;
    std::uint64_t* batch_of_run = batch_of_run_.data();
    const std::uint16_t* integrals = integrals_;
    std::uint16_t* values = values_.at(0);
    const auto is_new = [&](const Run& run) {
      return std::exchange(batch_of_run[run.number], batch) != batch;
    };
    for (auto run = runs.begin(); run != runs.end(); ++run) {
      if (!is_new(*run)) continue;
      if (kSide < kLanes && run + 1 != runs.end() && run[1].plain == run->plain + kSide && is_new(run[1])) {
        transpose_two(integrals + run->plain, values + run->packed, kSide + run[1].length);
        ++run;
      } else {
        transpose_one(integrals + run->plain, values + run->packed);
      }
    }
  }

  [[nodiscard]] WindowVector vector() const {
    return {.offset = 0, .first_window = 0, .live = lanes_, .doubtful = 0};
  }
  [[nodiscard]] int window(int lane) const { return windows_[lane]; }
  [[nodiscard]] std::int16_t loss(int lane) const { return losses_[lane]; }
  [[nodiscard]] Source source() {
    return {Layout::packed, values_.at(0), deviations_.data(), losses_.data()};
  }

 private:
  static constexpr int kSide = run_length(kLanes);  // Of the squares that are transposed.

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
  static constexpr int row_with_column(int x) { return (x % kSide & ~5) | (x & 1) << 2 | (x & 4) >> 2; }

  // A vector holds this run of as many windows as fit.
  HWY_INLINE void transpose_one(const std::uint16_t* source, std::uint16_t* target) const {
    const auto load_two = [&](int first, U16* rows) HAAR_LAMBDA {
      const auto low = load_offsets<2>(&positions_[first]);
      const auto high = load_offsets<2>(&positions_[kLanes - kSide + first]);
      for (const int i : {0, 1})
        rows[i] = once(load_parts_at<kLanes / kSide>(kU16, source, std::array{low[i], high[i]}.data()));
    };
    VectorArray<U16, kSide> rows;
    load_squares<kSide>(load_two, 0, rows);
    HWY_UNROLL(16)
    for (int x = 0; x < kSide; ++x)
      hn::Store(rows[row_with_column(x)], kU16, target + std::ptrdiff_t{x} * kLanes);
  }

  // Neighbouring runs need half as many loads: a vector holds both, of one window. Half of the windows go at
  // a time.
  HWY_INLINE void transpose_two(const std::uint16_t* source, std::uint16_t* target, int length) const {
    const auto load_two = [&](int first, U16* rows) HAAR_LAMBDA {
      const auto offsets = load_offsets<2>(&positions_[first]);
      for (const int i : {0, 1}) rows[i] = once(hn::LoadU(kU16, source + offsets[i]));
    };
    const hn::Half<hn::ScalableTag<std::uint16_t>> half;
    HWY_UNROLL(1)
    for (int first = 0; first < kLanes; first += kSide) {
      VectorArray<U16, kSide> rows;
      load_squares<kSide>(load_two, first, rows);
      HWY_UNROLL(32)
      for (int x = 0; x < kLanes; ++x) {
        if (x > kSide && x >= length) break;
        const U16 row = rows[row_with_column(x)];
        hn::Store(x < kSide ? hn::LowerHalf(half, row) : hn::UpperHalf(half, row), half,
                  target + std::ptrdiff_t{x} * kLanes + first);
      }
    }
  }

  alignas(64) std::array<std::int16_t, kLanes> deviations_{};
  alignas(64) std::array<std::int16_t, kLanes> losses_{};
  Buffer<std::uint16_t> values_;
  std::vector<std::uint64_t> batch_of_run_;
  std::uint64_t batch_ = 0;
  const std::uint16_t* integrals_ = nullptr;
  LaneSet lanes_ = 0;
  std::array<int, kLanes> windows_{};
  std::array<int, kLanes> positions_{};
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
