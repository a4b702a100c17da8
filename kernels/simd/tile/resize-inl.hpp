// The pixels of a tile, a row at a time: the vector twin of `resized_pixel`.

#if defined(HAAR_SIMD_RESIZE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_RESIZE_INL
#undef HAAR_SIMD_RESIZE_INL
#else
#define HAAR_SIMD_RESIZE_INL
#endif

#include <algorithm>
#include <utility>
#include <vector>

#include "kernels/pixel_arithmetic.hpp"
#include "kernels/simd/lanes-inl.hpp"
#include "kernels/simd/scan.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

class Resizer {
 public:
  Resizer(const GreyPlane& image, int max_width)
      : image_(image),
        offsets_(max_width),
        shuffles_(std::size_t{kBlockBytes} * max_width),
        pair_weights_(max_width),
        right_weights_(max_width),
        upper_(max_width),
        lower_(max_width) {}

  // Rows will hold `width` pixels of the level from column `left` on, in whole vectors.
  HWY_NOINLINE void start_tile(const Level& level, int left, int width) {
    width_ = width;
    ratio_y_ = resize_ratio(image_.height, level.height);
    rows_ahead_ = static_cast<int>(std::lrint(2 * ratio_y_));
    upper_row_ = lower_row_ = -1;

    // The eight pixels of a block pick their taps from as few 16-byte loads as reach them all. The left taps
    // of n neighbours lie less than (n - 1) ratio + 1 apart, and the last one's right tap follows, so one
    // load reaches them if (n - 1) ratio is at most 14. The 0.01 allows for the roundings of their positions.
    const double ratio = resize_ratio(image_.width, level.width);
    const int pixels_per_load = std::min(kBlockLanes, 1 + static_cast<int>((kBlockBytes - 2.01) / ratio));
    loads_ = divide_up(kBlockLanes, pixels_per_load);
    std::fill_n(shuffles_.at(0), 2 * width * loads_, kZeroByte);
    for (int block = 0; block < width / kBlockLanes; ++block) {
      // Each load of a block has a slot, in the order of use: by vector, then by load, then by block.
      int slot = block / kBlocks * kBlocks * loads_ + block % kBlocks;
      for (int first = 0; first < kBlockLanes; first += pixels_per_load, slot += kBlocks) {
        for (int i = first; i < std::min(first + pixels_per_load, kBlockLanes); ++i) {
          const int x = block * kBlockLanes + i;
          const Tap tap = resize_tap(std::min(left + x, level.width - 1), ratio, image_.width);
          // A load starts at its first pixel's left tap, or earlier so as to end within the row.
          if (i == first) *offsets_.at(slot) = std::min(tap.index, std::max(image_.width - kMinRowBytes, 0));
          set_tap(x, tap.weight, tap.index - *offsets_.at(slot), shuffles_.at(slot * kBlockBytes + 2 * i));
        }
      }
    }
  }

  HWY_NOINLINE void resize_row(int y, std::uint8_t* HWY_RESTRICT pixels) {
    Tap tap = resize_tap(y, ratio_y_, image_.height);
    if (tap.weight == 256) tap = {tap.index + 1, 0};
    if (lower_row_ == tap.index) {
      std::swap(upper_, lower_);
      std::swap(upper_row_, lower_row_);
    }
    if (upper_row_ != tap.index) mix_columns(upper_row_ = tap.index, upper_.at(0));
    if (tap.weight != 0) mix_columns(lower_row_ = tap.index + 1, lower_.at(0));

    // The pixel is (upper (256 - w) + lower w + 2^15) >> 16, whose sum needs 24 bits. Shifting in two steps
    // makes it (upper + 128 + rise) >> 8 in 16 bits, where the rise is floor((lower - upper) w / 256): the
    // high half of the difference times 256 w.
    const U16 weight = hn::Set(kU16, static_cast<std::uint16_t>(tap.weight << 8));
    const std::uint16_t* uppers = upper_.at(0);
    const std::uint16_t* lowers = tap.weight != 0 ? lower_.at(0) : uppers;
    for (int x = 0, width = width_; x < width; x += kLanes) {
      const U16 upper = hn::Load(kU16, uppers + x);
      const U16 lower = hn::Load(kU16, lowers + x);
      // A negative difference wraps by 2^16, which adds `weight` to the product's high half.
      const U16 rise = hn::Sub(hn::MulHigh(hn::Sub(lower, upper), weight),
                               hn::IfThenElseZero(hn::Lt(lower, upper), weight));
      const U16 resized = hn::ShiftRight<8>(hn::Add(hn::Add(upper, hn::Set(kU16, 128)), rise));
      hn::Store(hn::DemoteTo(kPixels, hn::BitCast(kI16, resized)), kPixels, pixels + x);
    }
  }

 private:
  static constexpr std::uint8_t kZeroByte = 0x80;

  // A lane gets both taps as `pair = left + 256 right`. Their mix, (256 - w) left + w right, is
  // (256 - w) pair + 257 w right - 2^16 right, and the last term vanishes in 16 bits.
  void set_tap(int x, int weight, int byte, std::uint8_t* shuffle) {
    shuffle[0] = static_cast<std::uint8_t>(byte);
    shuffle[1] = static_cast<std::uint8_t>(byte + 1);
    *pair_weights_.at(x) = static_cast<std::uint16_t>(256 - weight);
    *right_weights_.at(x) = static_cast<std::uint16_t>(257 * weight);
  }

  void mix_columns(int y, std::uint16_t* mixed) const {
    // Three quarters of all pixels are reduced by less than 2, and need one load.
    loads_ == 1 ? mix_columns(y, 1, mixed) : mix_columns(y, loads_, mixed);
  }

  HWY_INLINE void mix_columns(int y, int loads, std::uint16_t* mixed) const {
    const std::uint8_t* row = image_.row(y);
    const std::uint8_t* later_row = image_.row(std::min(y + rows_ahead_, image_.height - 1));
    const int* offsets = offsets_.at(0);
    const std::uint8_t* shuffles = shuffles_.at(0);
    const std::uint16_t* pair_weights = pair_weights_.at(0);
    const std::uint16_t* right_weights = right_weights_.at(0);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      U16 pair = hn::Zero(kU16);
      for (int i = 0; i < loads; ++i, offsets += kBlocks, shuffles += hn::Lanes(kU8)) {
        hwy::Prefetch(later_row + offsets[i % kBlocks]);
        const auto taps =
            hn::TableLookupBytesOr0(load_parts<kBlocks>(kU8, row, offsets), hn::Load(kU8, shuffles));
        pair = hn::Or(pair, hn::BitCast(kU16, taps));
      }
      hn::Store(hn::Add(hn::Mul(pair, hn::Load(kU16, pair_weights + x)),
                        hn::Mul(hn::ShiftRight<8>(pair), hn::Load(kU16, right_weights + x))),
                kU16, mixed + x);
    }
  }

  GreyPlane image_;
  int width_ = 0;
  double ratio_y_ = 1;
  int rows_ahead_ = 0;  // Where the next row but one of the level reads the image.
  int loads_ = 1;
  Buffer<int> offsets_;  // By vector, load and block, as are the shuffles.
  Buffer<std::uint8_t> shuffles_;
  Buffer<std::uint16_t> pair_weights_;
  Buffer<std::uint16_t> right_weights_;
  // The two latest rows of the image, mixed along x.
  Buffer<std::uint16_t> upper_;
  Buffer<std::uint16_t> lower_;
  int upper_row_ = -1;
  int lower_row_ = -1;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
