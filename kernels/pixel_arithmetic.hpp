// What one grey pixel of one level is. Shared by the host and the device.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "kernels/types.hpp"

namespace haar::kernels {

inline constexpr int kBlueWeight = 3735;
inline constexpr int kGreenWeight = 19235;
inline constexpr int kRedWeight = 9798;
inline constexpr int kGreyShift = 15;

// Filters overshoot 0..1 a little, and such samples are clamped. One beyond these is on another scale.
inline constexpr double kLowestFloatSample = -0.5;
inline constexpr double kHighestFloatSample = 1.5;

template <class Sample>
HAAR_HOST_DEVICE Sample load_sample(const std::uint8_t* address) {
  Sample sample;
  std::memcpy(&sample, address, sizeof sample);
  return sample;
}

template <class Real>
HAAR_HOST_DEVICE int float_to_byte(Real sample, bool& is_valid) {
  is_valid = is_valid && sample >= Real{kLowestFloatSample} && sample <= Real{kHighestFloatSample};
  if (sample >= 1) return 255;
  return sample > 0 ? static_cast<int>(std::rint(sample * 255)) : 0;
}

HAAR_HOST_DEVICE int sample_to_byte(const std::uint8_t* address, SampleType type, bool& is_valid) {
  switch (type) {
    case SampleType::u16:
      return (load_sample<std::uint16_t>(address) + 128) / 257;
    case SampleType::f32:
      return float_to_byte(load_sample<float>(address), is_valid);
    case SampleType::f64:
      return float_to_byte(load_sample<double>(address), is_valid);
    default:
      return *address;
  }
}

// Clears `is_valid` on a float sample that is NaN or far outside 0..1.
HAAR_HOST_DEVICE std::uint8_t grey_at(const Pixels& image, int x, int y, bool& is_valid) {
  const std::uint8_t* address = image.data + y * image.row_stride + x * image.pixel_stride;
  const int blue = sample_to_byte(address, image.type, is_valid);
  if (image.colour_stride == 0) return static_cast<std::uint8_t>(blue);
  const int green = sample_to_byte(address + image.colour_stride, image.type, is_valid);
  const int red = sample_to_byte(address + 2 * image.colour_stride, image.type, is_valid);
  const int sum = kBlueWeight * blue + kGreenWeight * green + kRedWeight * red;
  return static_cast<std::uint8_t>((sum + (1 << (kGreyShift - 1))) >> kGreyShift);
}

// Along one axis, source pixel `index` weighs `256 - weight` and the next one `weight`. Both exist in
// a source of two pixels or more.
struct Tap {
  int index;
  int weight;
};

HAAR_HOST_DEVICE double resize_ratio(int source_size, int level_size) {
  return 1 / (static_cast<double>(level_size) / source_size);
}

HAAR_HOST_DEVICE Tap resize_tap(int position, double ratio, int source_size) {
  const double centre = ratio * (position + 0.5) - 0.5;
  const double index = std::floor(centre);
  if (index < 0) return {0, 0};
  if (index >= source_size - 1) return {source_size - 2, 256};
  return {static_cast<int>(index), static_cast<int>(std::rint(256 * (centre - index)))};
}

// `upper` and `lower` point at the first tap in each of the two source rows.
HAAR_HOST_DEVICE int blend_taps(const std::uint8_t* upper, const std::uint8_t* lower, int x_weight,
                                int y_weight) {
  const int upper_mix = upper[0] * (256 - x_weight) + upper[1] * x_weight;
  const int lower_mix = lower[0] * (256 - x_weight) + lower[1] * x_weight;
  return (upper_mix * (256 - y_weight) + lower_mix * y_weight + 32768) >> 16;
}

HAAR_HOST_DEVICE std::uint8_t resized_pixel(const GreyPlane& source, Tap x, Tap y) {
  const std::uint8_t* upper = source.row(y.index) + x.index;
  return static_cast<std::uint8_t>(blend_taps(upper, upper + source.pitch, x.weight, y.weight));
}

}  // namespace haar::kernels
