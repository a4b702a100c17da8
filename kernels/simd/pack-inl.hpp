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

#include "kernels/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class PackedWindows {
 public:
  explicit PackedWindows(const Plan& plan)
      : values_(static_cast<std::size_t>(plan.layouts[Layout::packed].pitch) *
                (plan.cascade->window_height + 1)),
        batch_of_run_(plan.runs.size()) {}

  // Starts on other windows. Each lane's `position` is where its window starts in `integrals`.
  void start_batch(const std::uint16_t* integrals) {
    integrals_ = integrals;
    ++batch_;
  }
  void set_position(int lane, int position) { positions_.at(lane) = position; }

  // Copies those of the runs that the batch lacks.
  void fetch(std::span<const Run> runs) {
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

  [[nodiscard]] const std::uint16_t* origin() const { return values_.at(0); }

 private:
  using Eight = std::array<U16, kRunLength>;

  // Interleaves each vector with the next, in units of `Lane`.
  template <class Lane>
  static HWY_INLINE Eight interleave(const Eight& rows) {
    const hn::ScalableTag<Lane> d;
    const auto lower = [&](U16 a, U16 b) HWY_ATTR {
      return hn::BitCast(kU16, hn::InterleaveLower(d, hn::BitCast(d, a), hn::BitCast(d, b)));
    };
    const auto upper = [&](U16 a, U16 b) HWY_ATTR {
      return hn::BitCast(kU16, hn::InterleaveUpper(d, hn::BitCast(d, a), hn::BitCast(d, b)));
    };
    return {lower(rows[0], rows[1]), lower(rows[2], rows[3]), lower(rows[4], rows[5]),
            lower(rows[6], rows[7]), upper(rows[0], rows[1]), upper(rows[2], rows[3]),
            upper(rows[4], rows[5]), upper(rows[6], rows[7])};
  }

  // Each block transposes the runs of eight windows.
  HWY_INLINE void transpose(const std::uint16_t* source, std::uint16_t* target) const {
    const auto row = [&](int lane)
                         HWY_ATTR { return load_blocks<kRunLength>(kU16, source, positions_.data() + lane); };
    const Eight columns = interleave<std::uint64_t>(interleave<std::uint32_t>(
        interleave<std::uint16_t>({row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)})));
    // Three rounds leave the columns in the order of their numbers' bits, reversed.
    const auto store = [&](int x, U16 column) HWY_ATTR { hn::Store(column, kU16, target + x * kLanes); };
    store(0, columns[0]);
    store(1, columns[4]);
    store(2, columns[2]);
    store(3, columns[6]);
    store(4, columns[1]);
    store(5, columns[5]);
    store(6, columns[3]);
    store(7, columns[7]);
  }

  Buffer<std::uint16_t> values_;
  std::vector<std::uint64_t> batch_of_run_;
  std::uint64_t batch_ = 0;
  const std::uint16_t* integrals_ = nullptr;
  std::array<int, kLanes> positions_{};
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
