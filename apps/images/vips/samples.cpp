#include "apps/images/vips/samples.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <iterator>
#include <span>
#include <vector>

namespace haar::apps {
namespace {

using vips::VImage;

VImage scaled_to_8_bits(const VImage& image, double black, double white) {
  const double gain = white > black ? 255 / (white - black) : 0;
  return image.linear(gain, 0.5 - black * gain, VImage::option()->set("uchar", true));
}

// Floats and wide integers have no agreed white, so their range is stretched. That range leaves out a hot
// pixel: a value further from the bulk of them, all but a thousandth at each end, than the bulk is wide.
VImage stretched(const VImage& image) {
  constexpr std::size_t kShareOutsideBulk = 1000;
  const VImage floats = image.cast(VIPS_FORMAT_FLOAT).copy_memory();
  const std::span samples(static_cast<const float*>(floats.data()),
                          VIPS_IMAGE_N_PELS(floats.get_image()) * floats.bands());
  std::vector<float> values;
  std::ranges::copy_if(samples, std::back_inserter(values), [](float value) { return std::isfinite(value); });
  if (values.empty()) throw vips::VError("no pixel has a finite value");

  const auto ranked = [&](std::size_t rank) -> double {
    std::ranges::nth_element(values, values.begin() + rank);
    return values[rank];
  };
  const std::size_t outside = values.size() / kShareOutsideBulk;
  const double low = ranked(outside);
  const double high = ranked(values.size() - 1 - outside);
  const double width = high - low;
  if (width > 0)
    std::erase_if(values, [&](float value) { return value < low - width || value > high + width; });
  const auto [black, white] = std::ranges::minmax(values);

  // NaN fails both comparisons, and becomes black.
  const VImage finite = (floats > white).ifthenelse(white, (floats >= black).ifthenelse(floats, black));
  return scaled_to_8_bits(finite, black, white);
}

VImage to_8_bits(const VImage& image) {
  constexpr const char* kPnmWhite = "ppm-max-value";
  constexpr int kMostSensorBits = 14;
  const bool is_16_bits = image.format() == VIPS_FORMAT_USHORT;
  if (image.format() != VIPS_FORMAT_UCHAR && !is_16_bits) return stretched(image);
  const double white = image.get_typeof(kPnmWhite) != 0 ? image.get_double(kPnmWhite) : 0;
  if (is_16_bits && (white == 0 || white == UINT16_MAX)) {
    // A sensor's 10 to 14 bits are often stored as they are, and nothing in the file says so.
    const int bits = std::bit_width(static_cast<unsigned>(image.max()));
    if (bits <= kMostSensorBits) return (image >> std::max(0, bits - 8)).cast(VIPS_FORMAT_UCHAR);
  }
  if (white > 1 && white != 255) return scaled_to_8_bits(image, 0, white);
  return is_16_bits ? image.msb() : image;
}

}  // namespace

VImage normalised(VImage image, bool has_alpha) {
  const VipsInterpretation space = image.interpretation();
  if (space == VIPS_INTERPRETATION_CMYK || space == VIPS_INTERPRETATION_LAB ||
      space == VIPS_INTERPRETATION_LABS || space == VIPS_INTERPRETATION_LABQ) {
    image = image.colourspace(VIPS_INTERPRETATION_sRGB).copy();
    image.remove(VIPS_META_ICC_NAME);
  }
  const int channels = image.bands() < 3 ? 1 : 3;
  if (image.bands() > channels) {
    const VImage colours = image.extract_band(0, VImage::option()->set("n", channels));
    image =
        has_alpha && image[channels].min() <= 0 ? (image[channels] > 0).ifthenelse(colours, 0.0) : colours;
  }
  image = to_8_bits(image);
  return vips_image_get_orientation(image.get_image()) == 1 ? image : image.autorot();
}

}  // namespace haar::apps
