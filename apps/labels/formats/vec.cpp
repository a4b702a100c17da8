#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>

#include "apps/common/console.hpp"
#include "apps/labels/formats/formats.hpp"

namespace haar::apps {
namespace {

struct Header {
  std::int32_t count;
  std::int32_t area;
  std::int32_t unused;
};

constexpr int kLeastSide = 4;
constexpr std::size_t kPixelsCompared = 100'000;

// The mean difference between pixels that lie `step` apart.
double roughness(std::span<const std::uint8_t> pixels, std::size_t step) {
  const std::size_t count = std::min(kPixelsCompared, pixels.size() - step);
  double sum = 1;
  for (std::size_t i = 0; i < count; ++i) sum += std::abs(pixels[i] - pixels[i + step]);
  return sum / static_cast<double>(count);
}

// A pixel resembles the one below it more than it does that one's neighbours, which shows a row's length.
Size shape_of(const std::string& name, std::span<const std::uint8_t> pixels, int area) {
  Size shape;
  double deepest = 1;
  for (int width = kLeastSide; width <= area / kLeastSide; ++width) {
    if (area % width != 0) continue;
    const double beside = std::min(roughness(pixels, width - 2), roughness(pixels, width + 2));
    if (const double dip = roughness(pixels, width) / beside; dip < deepest) {
      deepest = dip;
      shape = {width, area / width};
    }
  }
  if (shape.width == 0) {
    throw Failure("{}: the shape of its samples of {} pixels is unclear; give it as the window", name, area);
  }
  return shape;
}

}  // namespace

VecSamples parse_vec(const std::string& name, std::string_view bytes, Size likely_size) {
  Header header{};
  if (bytes.size() >= sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
  // Each sample is a zero byte, and then two bytes for each pixel.
  const std::size_t stride = 1 + 2 * static_cast<std::size_t>(std::max(header.area, 0));
  if (header.count <= 0 || header.area <= 0 || bytes.size() < sizeof header + stride) {
    throw Failure("{}: this is not a .vec file of opencv_createsamples, or it holds no sample", name);
  }
  bytes.remove_prefix(sizeof header);
  // opencv_createsamples notes how many it was asked for, which may be more than it wrote.
  const std::size_t count = std::min<std::size_t>(header.count, bytes.size() / stride);

  VecSamples samples;
  samples.pixels.reserve(count * header.area);
  for (std::size_t sample = 0; sample < count; ++sample) {
    for (std::size_t at = 1; at < stride; at += 2) samples.pixels.push_back(bytes[sample * stride + at]);
  }
  const bool fits = std::int64_t{likely_size.width} * likely_size.height == header.area;
  samples.size = fits ? likely_size : shape_of(name, samples.pixels, header.area);
  return samples;
}

}  // namespace haar::apps
