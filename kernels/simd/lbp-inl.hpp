// LBP nodes for a vector of windows: the exact twin of `lbp_goes_left`.

#if defined(HAAR_SIMD_LBP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_LBP_INL
#undef HAAR_SIMD_LBP_INL
#else
#define HAAR_SIMD_LBP_INL
#endif

#include <algorithm>
#include <array>

#include "kernels/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

// The sums of the three columns of an LBP grid, from the top of the integral down to some row.
class ColumnSums {
 public:
  struct Three {
    U16 left;
    U16 middle;
    U16 right;
  };

  ColumnSums(Windows windows, const model::Rect& cell)
      : top_(windows.origin + cell.y * windows.layout->pitch), pitch_(windows.layout->pitch) {
    const int* column = &windows.layout->columns[cell.x];
    edges_ = {column[0], column[cell.width], column[2 * cell.width], column[3 * cell.width]};
  }

  [[nodiscard]] HWY_INLINE Three down_to(int y) const {
    const std::uint16_t* row = top_ + y * pitch_;
    const U16 second = hn::LoadU(kU16, row + edges_[1]);
    const U16 third = hn::LoadU(kU16, row + edges_[2]);
    return {hn::Sub(second, hn::LoadU(kU16, row + edges_[0])), hn::Sub(third, second),
            hn::Sub(hn::LoadU(kU16, row + edges_[3]), third)};
  }

  static HWY_INLINE Three between(const Three& upper, const Three& lower) {
    return {hn::Sub(lower.left, upper.left), hn::Sub(lower.middle, upper.middle),
            hn::Sub(lower.right, upper.right)};
  }

 private:
  const std::uint16_t* top_;
  std::ptrdiff_t pitch_;
  std::array<int, 4> edges_{};
};

// `is_darker(column, row)` says where a cell's sum is below the centre's, which clears its bit of the code.
template <class IsDarker>
HWY_INLINE Mask code_is_in(const std::uint32_t* subset, IsDarker is_darker) {
  const auto clear = [&](I16 bits, std::int16_t bit, int column, int row) HWY_ATTR {
    return hn::Sub(bits, hn::IfThenElseZero(is_darker(column, row), hn::Set(kI16, bit)));
  };
  // The code's top bit picks 16 of the subset's bytes, the next four a byte, and the last three a bit.
  const I16 byte = clear(clear(clear(clear(hn::Set(kI16, 15), 8, 1, 0), 4, 2, 0), 2, 2, 1), 1, 2, 2);
  const I16 bit = clear(clear(clear(hn::Set(kI16, 0x0F07), 4, 1, 2), 2, 0, 2), 1, 0, 1);
  alignas(16) static constexpr std::array<std::uint32_t, 4> kPowersOfTwo{0x08040201, 0x80402010, 0, 0};
  const auto look_up = [](const std::uint32_t* table, I16 index) HWY_ATTR {
    return hn::TableLookupBytes(hn::BitCast(kI16, hn::LoadDup128(kU32, table)), index);
  };
  return hn::TestBit(hn::IfThenElse(is_darker(0, 0), look_up(subset, byte), look_up(subset + 4, byte)),
                     look_up(kPowersOfTwo.data(), bit));
}

// Where sums may wrap, those of the strips' high bytes tell large differences, and the wrapped sums small
// ones.
HWY_NOINLINE inline Mask large_lbp_goes_left(Windows windows, const model::Rect& cell,
                                             const std::uint32_t* subset) {
  const ColumnSums columns(windows, cell);
  std::array<std::array<U16, 3>, 3> wrapped{};
  std::array<std::array<U16, 3>, 3> coarse{};
  ColumnSums::Three upper = columns.down_to(0);
  for (int row = 0; row < 3; ++row) {
    for (int y = 0; y < cell.height; y += lbp_strip_height(cell)) {
      const auto lower =
          columns.down_to(row * cell.height + std::min(y + lbp_strip_height(cell), cell.height));
      const auto [left, middle, right] = ColumnSums::between(upper, lower);
      upper = lower;
      for (int column = 0; const U16 strip : {left, middle, right}) {
        wrapped.at(row).at(column) = hn::Add(wrapped.at(row).at(column), strip);
        coarse.at(row).at(column) = hn::Add(coarse.at(row).at(column), hn::ShiftRight<8>(strip));
        ++column;
      }
    }
  }
  return code_is_in(subset, [&](int column, int row) HWY_ATTR {
    const I16 rough = hn::BitCast(kI16, hn::Sub(coarse.at(row).at(column), coarse[1][1]));
    const I16 fine = hn::BitCast(kI16, hn::Sub(wrapped.at(row).at(column), wrapped[1][1]));
    // A cell has 29 strips at most, so `rough` is off by less than that.
    return hn::Lt(hn::IfThenElse(hn::Lt(hn::Abs(rough), hn::Set(kI16, 64)), fine, rough), hn::Zero(kI16));
  });
}

HWY_INLINE Mask lbp_goes_left(Windows windows, const model::Rect& cell, const std::uint32_t* subset) {
  if (HWY_UNLIKELY(cell.width * cell.height > kMaxStripPixels))
    return large_lbp_goes_left(windows, cell, subset);
  const ColumnSums columns(windows, cell);
  const ColumnSums::Three second = columns.down_to(cell.height);
  const ColumnSums::Three third = columns.down_to(2 * cell.height);
  const ColumnSums::Three top = ColumnSums::between(columns.down_to(0), second);
  const ColumnSums::Three middle = ColumnSums::between(second, third);
  const ColumnSums::Three bottom = ColumnSums::between(third, columns.down_to(3 * cell.height));
  return code_is_in(subset, [&](int column, int row) HWY_ATTR {
    const auto& cells = row == 0 ? top : (row == 1 ? middle : bottom);
    const U16 sum = column == 0 ? cells.left : (column == 1 ? cells.middle : cells.right);
    return hn::RebindMask(kI16, hn::Lt(sum, middle.middle));
  });
}

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
