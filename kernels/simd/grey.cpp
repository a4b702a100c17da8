#include "kernels/simd/grey.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "kernels/pixel_arithmetic.hpp"

#include "kernels/simd/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/grey.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {
namespace {

constexpr hn::Rebind<std::uint8_t, hn::ScalableTag<float>> kQuarterU8;

// Each 32-bit lane of `blue_green` holds those two samples, and each of `red` that one.
HWY_INLINE void store_grey(I32 blue_green, I32 red, std::uint8_t* grey) {
  const auto weigh = [](I32 samples, int weights) HWY_ATTR {
    return add_pairs_of_products(hn::BitCast(kI16, samples), hn::BitCast(kI16, hn::Set(kI32, weights)));
  };
  const I32 sum =
      hn::Add(hn::Add(weigh(blue_green, kBlueWeight | kGreenWeight << 16), weigh(red, kRedWeight)),
              hn::Set(kI32, 1 << (kGreyShift - 1)));
  hn::StoreU(hn::DemoteTo(kQuarterU8, hn::ShiftRight<kGreyShift>(sum)), kQuarterU8, grey);
}

bool is_interleaved_colour(const Pixels& image) {
  return image.type == SampleType::u8 && std::abs(image.colour_stride) == 1 &&
         (image.pixel_stride == 3 || image.pixel_stride == 4);
}

// BGR, RGB and the same with alpha. Each block picks four pixels from one load.
void convert_interleaved(const Pixels& image, int first_row, int end_row, const Plane<std::uint8_t>& grey) {
  const int stride = static_cast<int>(image.pixel_stride);
  const int blue = image.colour_stride > 0 ? 0 : 2;
  std::array<int, kBlocks> offsets{};
  for (int i = 0; i < kBlocks; ++i) offsets.at(i) = 4 * i * stride;
  const I32 starts = hn::Mul(hn::And(hn::Iota(kI32, 0), hn::Set(kI32, 3)), hn::Set(kI32, stride * 0x10001));
  const I32 pick_blue_green = hn::Add(starts, hn::Set(kI32, static_cast<int>(0x80018000U) + blue));
  const I32 pick_red = hn::Add(starts, hn::Set(kI32, static_cast<int>(0x80808002U) - blue));

  bool is_valid = true;
  for (int y = first_row; y < end_row; ++y) {
    const std::uint8_t* row = image.data + y * image.row_stride - blue;
    std::uint8_t* target = grey.row(y);
    int x = 0;
    // A load reaches up to two pixels further.
    for (const int last = image.width - kHalfLanes - 2; x <= last; x += kHalfLanes) {
      const I32 bytes =
          hn::BitCast(kI32, load_parts<kBlocks>(kU8, row + x * image.pixel_stride, offsets.data()));
      store_grey(hn::TableLookupBytesOr0(bytes, pick_blue_green), hn::TableLookupBytesOr0(bytes, pick_red),
                 target + x);
    }
    for (; x < image.width; ++x) target[x] = grey_at(image, x, y, is_valid);
  }
}

// Other layouts go through stretches of one channel of one row.
constexpr int kStretch = 256;
template <class Sample>
using Stretch = std::array<Sample, kStretch>;

template <class Sample>
void to_bytes(const Stretch<Sample>& samples, Stretch<std::uint8_t>& bytes, int count, bool& is_valid) {
  if constexpr (std::is_same_v<Sample, float>) {
    for (int i = 0; i < count; i += kHalfLanes) {
      const auto sample = hn::LoadU(kF32, samples.data() + i);
      is_valid &= hn::AllTrue(kF32, hn::And(hn::Ge(sample, hn::Set(kF32, kLowestFloatSample)),
                                            hn::Le(sample, hn::Set(kF32, kHighestFloatSample))));
      const I32 rounded = hn::NearestInt(hn::Mul(sample, hn::Set(kF32, 255)));
      hn::StoreU(hn::DemoteTo(kQuarterU8, rounded), kQuarterU8, bytes.data() + i);
    }
  } else if constexpr (std::is_same_v<Sample, double>) {
    std::transform(samples.begin(), samples.begin() + count, bytes.begin(),
                   [&](double sample) HWY_ATTR { return float_to_byte(sample, is_valid); });
  } else if constexpr (std::is_same_v<Sample, std::uint16_t>) {
    const hn::Rebind<std::uint8_t, hn::ScalableTag<std::uint16_t>> half_u8;
    for (int i = 0; i < count; i += kLanes) {
      // Division by 257, as a product. The sum saturates only where the quotient is 255 anyway.
      const U16 sum = hn::SaturatedAdd(hn::LoadU(kU16, samples.data() + i), hn::Set(kU16, 128));
      const U16 quotient = hn::ShiftRight<8>(hn::MulHigh(sum, hn::Set(kU16, 0xFF01)));
      hn::StoreU(hn::DemoteTo(half_u8, hn::BitCast(kI16, quotient)), half_u8, bytes.data() + i);
    }
  } else {
    bytes = samples;
  }
}

template <class Sample>
class StretchConverter {
 public:
  explicit StretchConverter(const Pixels& image) : image_(image) {}

  void convert(int x, int y, int count, std::uint8_t* grey) {
    const std::uint8_t* first = image_.data + y * image_.row_stride + x * image_.pixel_stride;
    read(first, count, blue_);
    if (image_.colour_stride != 0) {
      read(first + image_.colour_stride, count, green_);
      read(first + 2 * image_.colour_stride, count, red_);
      for (int i = 0; i < count; i += kHalfLanes) {
        const auto load = [&](const Stretch<std::uint8_t>& bytes) HWY_ATTR {
          return hn::PromoteTo(kI32, hn::LoadU(kQuarterU8, bytes.data() + i));
        };
        store_grey(hn::Or(load(blue_), hn::ShiftLeft<16>(load(green_))), load(red_), blue_.data() + i);
      }
    }
    std::copy_n(blue_.data(), count, grey);
  }

  [[nodiscard]] bool is_valid() const { return is_valid_; }

 private:
  HWY_NOINLINE void read(const std::uint8_t* address, int count, Stretch<std::uint8_t>& bytes) {
    const std::ptrdiff_t stride = image_.pixel_stride;
    if (stride == sizeof(Sample)) {
      std::memcpy(samples_.data(), address, count * sizeof(Sample));
    } else {
      Sample* samples = samples_.data();
      HWY_UNROLL(4)
      for (int i = 0; i < count; ++i) samples[i] = load_sample<Sample>(address + i * stride);
    }
    to_bytes(samples_, bytes, count, is_valid_);
  }

  Pixels image_;
  Stretch<Sample> samples_{};
  Stretch<std::uint8_t> blue_{};
  Stretch<std::uint8_t> green_{};
  Stretch<std::uint8_t> red_{};
  bool is_valid_ = true;
};

template <class Sample>
bool convert_any(const Pixels& image, int first_row, int end_row, const Plane<std::uint8_t>& grey) {
  // Where columns are contiguous, going down a narrow strip uses the whole of each cache line.
  const bool is_column_major = std::abs(image.pixel_stride) > std::abs(image.row_stride);
  const int strip = is_column_major ? 64 : image.width;
  StretchConverter<Sample> converter(image);
  for (int left = 0; left < image.width; left += strip) {
    const int right = std::min(left + strip, image.width);
    for (int y = first_row; y < end_row; ++y) {
      for (int x = left; x < right; x += kStretch)
        converter.convert(x, y, std::min(kStretch, right - x), grey.row(y) + x);
    }
  }
  return converter.is_valid();
}

bool convert_rows(const Pixels& image, int first_row, int end_row, const Plane<std::uint8_t>& grey) {
  if (image.is_grey_plane() && image.row_stride == image.width && grey.pitch == image.width) {
    // One long copy is twice as fast as one for each row.
    std::copy(image.as_grey_plane().row(first_row), image.as_grey_plane().row(end_row), grey.row(first_row));
    return true;
  }
  if (image.is_grey_plane()) {
    for (int y = first_row; y < end_row; ++y)
      std::copy_n(image.as_grey_plane().row(y), image.width, grey.row(y));
    return true;
  }
  if (is_interleaved_colour(image)) {
    convert_interleaved(image, first_row, end_row, grey);
    return true;
  }
  switch (image.type) {
    case SampleType::u16:
      return convert_any<std::uint16_t>(image, first_row, end_row, grey);
    case SampleType::f32:
      return convert_any<float>(image, first_row, end_row, grey);
    case SampleType::f64:
      return convert_any<double>(image, first_row, end_row, grey);
    default:
      return convert_any<std::uint8_t>(image, first_row, end_row, grey);
  }
}

}  // namespace
}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haar::kernels::simd {

HWY_EXPORT(convert_rows);

bool convert_to_grey(const Pixels& image, int first_row, int end_row, const Plane<std::uint8_t>& grey) {
  return HWY_DYNAMIC_DISPATCH(convert_rows)(image, first_row, end_row, grey);
}

}  // namespace haar::kernels::simd
#endif
