// The tilted integral from the upright one, in any layout.
//
// Each row of a triangle is the difference of two sums from the row's start, and those lie on two diagonals.
// What a diagonal holds before it enters the integral cancels in every rectangle.

#if defined(HAAR_SIMD_DIAGONALS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_DIAGONALS_INL
#undef HAAR_SIMD_DIAGONALS_INL
#else
#define HAAR_SIMD_DIAGONALS_INL
#endif

#include <algorithm>

#include "kernels/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class Diagonals {
 public:
  // Where the values that one call of `add` takes have their neighbours and their diagonals.
  struct Places {
    int left;     // From a value to that of the column before. For the first column, any value will do.
    int rising;   // Of x + y, for the first value.
    int falling;  // Of x - y.
  };

  Diagonals(const Layout& layout, int size)
      : pitch_(layout.pitch), tilted_offset_(layout.tilted_offset), size_(size), sums_(2UZ * size) {}

  void clear() { std::fill_n(sums_.at(0), 2 * size_, 0); }

  // Writes the tilted values that belong to `count` upright ones.
  HWY_INLINE void add(std::uint16_t* row, int count, Places places) {
    const std::uint16_t* above = row - pitch_;
    std::uint16_t* tilted = row + tilted_offset_;
    std::uint16_t* rising = sums_.at(places.rising);
    std::uint16_t* falling = sums_.at(size_ + places.falling);
    for (std::ptrdiff_t x = 0; x < count; x += kLanes) {
      const auto extend = [&](std::uint16_t* diagonal, std::ptrdiff_t at) HAAR_LAMBDA {
        const U16 before = hn::Sub(hn::LoadU(kU16, row + at), hn::LoadU(kU16, above + at));
        const U16 sums = hn::Add(hn::LoadU(kU16, diagonal + x), before);
        hn::StoreU(sums, kU16, diagonal + x);
        return sums;
      };
      hn::Store(hn::Sub(extend(rising, x), extend(falling, x + places.left)), kU16, tilted + x);
    }
  }

 private:
  int pitch_;
  int tilted_offset_;
  int size_;
  Buffer<std::uint16_t> sums_;  // Along the rising diagonals, and then along the falling ones.
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
