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

// One node, ready for any number of vectors.
class LbpNode {
 public:
  HWY_INLINE LbpNode(const model::Rect& cell, const std::uint32_t* subset, const Layout& layout)
      : low_codes_(load_table(subset)),
        high_codes_(load_table(subset + 4)),
        cell_(cell),
        pitch_(layout.pitch) {
    HWY_UNROLL(4)
    for (int i = 0; i < 4; ++i) edges_[i] = cell.y * pitch_ + layout.columns[cell.x + i * cell.width];
  }

  [[nodiscard]] bool has_small_cells() const { return cell_.width * cell_.height <= kMaxStripPixels; }

  // For small cells: calls `take(row, lanes whose code is in the subset)` for a column of vectors. A window
  // shares rows of cells with those a cell or two below, so it goes down in such strides.
  template <class Take>
  HWY_INLINE void sweep(const std::uint16_t* origin, int rows, int step, Take take) const {
    const bool moves_by_two = step == 2 && cell_.height % 2 == 1;
    const int stride = std::max(moves_by_two || step == 1 ? cell_.height : cell_.height / 2, 1);
    for (int start = 0; start < std::min(stride, rows); ++start) {
      CellRows cells(*this, origin + pitch_ * start * step);
      int row = start;
      // Returns whether a window is left. The rows of cells take turns in the roles, so that none is copied.
      const auto judge = [&](const Three& top, Three& middle, Three& bottom, bool is_middle_new) HAAR_LAMBDA {
        if (is_middle_new) middle = cells.next();
        bottom = cells.next();
        take(row, are_in_subset(top, middle, bottom));
        return (row += stride) < rows;
      };
      Three a = cells.next();
      Three b = a;
      Three c = a;
      if (moves_by_two) {
        while (judge(a, b, c, true) && judge(c, b, a, true)) continue;
      } else {
        b = cells.next();
        while (judge(a, b, c, false) && judge(b, c, a, false) && judge(c, a, b, false)) continue;
      }
    }
  }

  [[nodiscard]] HWY_INLINE Mask is_in_subset(const std::uint16_t* origin) const {
    CellRows cells(*this, origin);
    const Three top = cells.next();
    const Three middle = cells.next();
    return are_in_subset(top, middle, cells.next());
  }

  // Where sums may wrap, those of the strips' high bytes tell large differences, and the wrapped sums small
  // ones.
  [[nodiscard]] HWY_INLINE Mask large_is_in_subset(const std::uint16_t* origin) const {
    Three upper = columns_down_to(origin);
    const auto next_cells = [&]() HAAR_LAMBDA {
      LargeCells cells{upper, {hn::Zero(kU16), hn::Zero(kU16), hn::Zero(kU16)}};
      for (int rest = cell_.height; rest > 0; rest -= lbp_strip_height(cell_)) {
        origin += std::min(rest, lbp_strip_height(cell_)) * pitch_;
        const Three lower = columns_down_to(origin);
        const Three strips = between(upper, lower);
        for (const int x : {0, 1, 2})
          cells.coarse[x] = hn::Add(cells.coarse[x], hn::ShiftRight<8>(strips[x]));
        upper = lower;
      }
      cells.wrapped = between(cells.wrapped, upper);
      return cells;
    };
    const std::array<LargeCells, 3> rows{next_cells(), next_cells(), next_cells()};
    return look_up_code([&](int x, int y) HAAR_LAMBDA {
      const I16 rough = hn::BitCast(kI16, hn::Sub(rows[y].coarse[x], rows[1].coarse[1]));
      const I16 fine = hn::BitCast(kI16, hn::Sub(rows[y].wrapped[x], rows[1].wrapped[1]));
      // A cell has 29 strips at most, so `rough` is off by less than that.
      return hn::Lt(hn::IfThenElse(hn::Lt(hn::Abs(rough), hn::Set(kI16, 64)), fine, rough), hn::Zero(kI16));
    });
  }

 private:
  using Three = std::array<U16, 3>;  // By column of the grid.
  struct LargeCells {
    Three wrapped;
    Three coarse;
  };

  // Gives the sums of small cells, a row after another.
  class CellRows {
   public:
    HWY_INLINE CellRows(const LbpNode& node, const std::uint16_t* origin)
        : upper_(node.columns_down_to(origin)), node_(&node), edge_(origin) {}

    HWY_INLINE Three next() {
      edge_ = once(edge_ + node_->cell_.height * node_->pitch_);
      const Three lower = node_->columns_down_to(edge_);
      const Three cells = between(upper_, lower);
      upper_ = lower;
      return cells;
    }

   private:
    Three upper_;
    const LbpNode* node_;
    const std::uint16_t* edge_;
  };

  [[nodiscard]] HWY_INLINE Mask are_in_subset(const Three& top, const Three& middle,
                                              const Three& bottom) const {
    return look_up_code([&](int x, int y) HAAR_LAMBDA {
      return hn::RebindMask(kI16, hn::Lt(y == 0 ? top[x] : (y == 1 ? middle[x] : bottom[x]), middle[1]));
    });
  }

  static HWY_INLINE I16 load_table(const std::uint32_t* words) {
    return hn::BitCast(kI16, hn::LoadDup128(kU32, words));
  }

  static HWY_INLINE Three between(const Three& upper, const Three& lower) {
    return {hn::Sub(lower[0], upper[0]), hn::Sub(lower[1], upper[1]), hn::Sub(lower[2], upper[2])};
  }

  [[nodiscard]] HWY_INLINE Three columns_down_to(const std::uint16_t* row) const {
    const auto at = [&](int edge) HAAR_LAMBDA { return hn::LoadU(kU16, row + edges_[edge]); };
    const U16 second = once(at(1));
    const U16 third = once(at(2));
    return {once(hn::Sub(second, at(0))), once(hn::Sub(third, second)), once(hn::Sub(at(3), third))};
  }

  // `is_darker(x, y)` says where a cell's sum is below the centre's, which clears its bit of the code. The
  // code is never put together. The subset is 32 bytes, and the code's bits say where to look in them:
  //   bit 7       cell (0,0)                 which 16 bytes, as a lookup reaches no more
  //   bits 6 to 3 (1,0) (2,0) (2,1) (2,2)    which byte of those
  //   bits 2 to 0 (1,2) (0,2) (0,1)          which bit of that byte, made a mask by a second lookup
  template <class IsDarker>
  [[nodiscard]] HWY_INLINE Mask look_up_code(IsDarker is_darker) const {
    const auto clear = [&](I16 bits, std::int16_t bit, int x, int y) HAAR_LAMBDA {
      return add_where(is_darker(x, y), bits, hn::Set(kI16, static_cast<std::int16_t>(-bit)));
    };
    const I16 byte = clear(clear(clear(clear(hn::Set(kI16, 15), 8, 1, 0), 4, 2, 0), 2, 2, 1), 1, 2, 2);
    // Lookups work on both bytes of a lane. The 0x0F makes the mask's high byte 0, so only the low one
    // counts.
    const I16 bit = clear(clear(clear(hn::Set(kI16, 0x0F07), 4, 1, 2), 2, 0, 2), 1, 0, 1);
    alignas(16) static constexpr std::array<std::uint32_t, 4> kPowersOfTwo{0x08040201, 0x80402010, 0, 0};
    return hn::TestBit(hn::IfThenElse(is_darker(0, 0), hn::TableLookupBytes(low_codes_, byte),
                                      hn::TableLookupBytes(high_codes_, byte)),
                       hn::TableLookupBytes(load_table(kPowersOfTwo.data()), bit));
  }

  I16 low_codes_;
  I16 high_codes_;
  model::Rect cell_;
  std::ptrdiff_t pitch_;
  std::array<std::ptrdiff_t, 4> edges_{};  // Of the grid's top row.
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
