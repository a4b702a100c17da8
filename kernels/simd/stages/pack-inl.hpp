// Copies scattered windows side by side, so that plain loads can serve them again.

#if defined(HAAR_SIMD_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_PACK_INL
#undef HAAR_SIMD_PACK_INL
#else
#define HAAR_SIMD_PACK_INL
#endif

#include <array>
#include <span>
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
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const int window = windows_[lane] = windows[lane < windows.size() ? lane : 0];
      positions_[lane % kRunLength * kRunsInVector + lane / kRunLength] = store.plain_offset(window);
      if (store.has_contrast()) deviations_[lane] = store.deviation(window);
      if (with_losses) losses_[lane] = store.loss(window);
    }
  }

  // Copies those of the runs that the batch lacks.
  HWY_NOINLINE void fetch(std::span<const Run> runs) {
    const std::uint64_t batch = batch_;
    std::uint64_t* batch_of_run = batch_of_run_.data();
    const std::uint16_t* integrals = integrals_;
    std::uint16_t* values = values_.at(0);
    for (const Run& run : runs) {
      if (batch_of_run[run.number] == batch) continue;
      batch_of_run[run.number] = batch;
      transpose(integrals + run.plain, values + run.packed);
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
  static constexpr int kRunLength = run_length(kLanes);
  using Rows = VectorArray<U16, kRunLength>;
  static constexpr int kRunsInVector = kLanes / kRunLength;

  // Interleaves, in units of `Lane`, each row with the one that many values further.
  template <class Lane>
  static HWY_INLINE void interleave(Rows& rows) {
    constexpr int kDistance = sizeof(Lane) / 2;
    const hn::ScalableTag<Lane> d;
    HWY_UNROLL(16)
    for (int i = 0; i < kRunLength; ++i) {
      if ((i & kDistance) != 0) continue;
      const auto first = hn::BitCast(d, rows[i]);
      const auto second = hn::BitCast(d, rows[i + kDistance]);
      rows[i] = hn::BitCast(kU16, hn::InterleaveLower(d, first, second));
      rows[i + kDistance] = hn::BitCast(kU16, hn::InterleaveUpper(d, first, second));
    }
  }

  HWY_INLINE void transpose(const std::uint16_t* source, std::uint16_t* target) const {
    Rows rows;
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < kRunLength; ++i)
      rows[i] = load_parts<kRunsInVector>(kU16, source, &positions_[i * kRunsInVector]);
    // This transposes each square of 8x8 values, and leaves its columns in bit-reversed order.
    interleave<std::uint16_t>(rows);
    interleave<std::uint32_t>(rows);
    interleave<std::uint64_t>(rows);
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kBlockLanes; ++i) {
      std::uint16_t* column = target + (i / 4 + (i & 2) + i % 2 * 4) * kLanes;
      if constexpr (kRunLength == kBlockLanes) {
        hn::Store(rows[i], kU16, column);
      } else {
        // The odd blocks hold the second half of each run.
        const U16 crossed = hn::SwapAdjacentBlocks(hn::OddEvenBlocks(rows[i], rows[i + kBlockLanes]));
        hn::Store(hn::OddEvenBlocks(crossed, rows[i]), kU16, column);
        hn::Store(hn::OddEvenBlocks(rows[i + kBlockLanes], crossed), kU16,
                  column + std::size_t{kBlockLanes} * kLanes);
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
  std::array<int, kLanes> positions_{};  // In the order of the loads.
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
