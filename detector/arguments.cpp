#include "detector/arguments.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <haardetect/error.hpp>
#include <string>

namespace haar {
namespace {

using std::to_string;

// Beyond any address space, yet small enough that no product with a side overflows.
constexpr std::ptrdiff_t kMaxStride = std::ptrdiff_t{1} << 42;

struct Axis {
  const char* stride_name;
  std::ptrdiff_t stride;
  int length;
};

int channel_count(Channels channels) {
  switch (channels) {
    case Channels::grey:
      return 1;
    case Channels::grey_alpha:
      return 2;
    case Channels::bgr:
    case Channels::rgb:
      return 3;
    case Channels::bgra:
    case Channels::rgba:
      return 4;
  }
  throw ArgumentError("image channels is not a known layout");
}

std::pair<kernels::SampleType, std::ptrdiff_t> type_and_bytes(Sample sample) {
  switch (sample) {
    case Sample::u8:
      return {kernels::SampleType::u8, 1};
    case Sample::u16:
      return {kernels::SampleType::u16, 2};
    case Sample::f32:
      return {kernels::SampleType::f32, 4};
    case Sample::f64:
      return {kernels::SampleType::f64, 8};
  }
  throw ArgumentError("image sample is not a known type");
}

std::string size_text(int width, int height) { return to_string(width) + "x" + to_string(height); }

std::ptrdiff_t stride_or(std::optional<std::ptrdiff_t> stride, const char* name, std::ptrdiff_t packed) {
  if (stride && (*stride < -kMaxStride || *stride > kMaxStride)) {
    throw ArgumentError(std::string("image ") + name + " is " + to_string(*stride) + " bytes: too large");
  }
  return stride.value_or(packed);
}

// Samples must not overlap: each stride has to clear all that the smaller strides span.
void check_strides(std::array<Axis, 3> axes, std::ptrdiff_t sample_bytes) {
  std::ranges::stable_sort(axes, {}, [](const Axis& axis) { return std::abs(axis.stride); });
  std::ptrdiff_t span = sample_bytes;
  for (const Axis& axis : axes) {
    if (axis.length <= 1) continue;
    if (std::abs(axis.stride) < span) {
      throw ArgumentError(
          "image strides are too small, so that samples overlap: " + std::string(axis.stride_name) + " is " +
          to_string(axis.stride) + " bytes and must clear " + to_string(span) +
          "; check row_stride, pixel_stride and channel_stride");
    }
    span += std::abs(axis.stride) * (axis.length - 1);
  }
}

void check_size(const ImageView& image) {
  const auto fail = [&](const std::string& fault) {
    throw ArgumentError("image width and height are " + size_text(image.width, image.height) + ": " + fault);
  };
  if (image.width < 0 || image.height < 0) fail("neither may be negative");
  if (std::max(image.width, image.height) > kMaxImageSide) {
    fail("the limit for a side is " + to_string(kMaxImageSide));
  }
  if (std::int64_t{image.width} * image.height > kMaxImagePixels) {
    fail("the limit is " + to_string(kMaxImagePixels) + " pixels");
  }
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the library never sets one
  return value == nullptr ? "" : value;
}

int threads_from_environment() {
  const std::string_view text = environment("HAARDETECT_THREADS");
  int threads = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), threads);
  if (!text.empty() && (error != std::errc() || end != text.data() + text.size() || threads < 0)) {
    throw ArgumentError("HAARDETECT_THREADS is '" + std::string(text) +
                        "'; use a count, or 0 for every core");
  }
  return threads;
}

Backend backend_from_environment() try {
  const std::string_view name = environment("HAARDETECT_BACKEND");
  return name.empty() ? Backend::automatic : parse_backend(name);
} catch (const ArgumentError& error) {
  throw ArgumentError(std::string("HAARDETECT_BACKEND: ") + error.what());
}

}  // namespace

kernels::Pixels checked_pixels(const ImageView& image) {
  check_size(image);
  const int channels = channel_count(image.channels);
  const auto [type, sample_bytes] = type_and_bytes(image.sample);
  if (image.width == 0 || image.height == 0) return {};
  if (image.data == nullptr) throw ArgumentError("image data is null");

  const std::ptrdiff_t channel_stride = stride_or(image.channel_stride, "channel_stride", sample_bytes);
  const std::ptrdiff_t pixel_stride = stride_or(image.pixel_stride, "pixel_stride", channels * sample_bytes);
  const std::ptrdiff_t row_stride =
      stride_or(image.row_stride, "row_stride", image.width * std::abs(pixel_stride));
  // A channel stride of 0 is a grey image broadcast to several channels.
  check_strides({{{"channel_stride", channel_stride, channel_stride == 0 ? 1 : channels},
                  {"pixel_stride", pixel_stride, image.width},
                  {"row_stride", row_stride, image.height}}},
                sample_bytes);

  kernels::Pixels pixels{static_cast<const std::uint8_t*>(image.data),
                         image.width,
                         image.height,
                         row_stride,
                         pixel_stride,
                         channels < 3 ? 0 : channel_stride,
                         type};
  if (image.channels == Channels::rgb || image.channels == Channels::rgba) {
    pixels.data += 2 * channel_stride;
    pixels.colour_stride = -channel_stride;
  }
  return pixels;
}

std::vector<ImageView> checked_slices(const ImageStack& stack) {
  if (stack.count < 0)
    throw ArgumentError("stack count is " + to_string(stack.count) + ": it may not be negative");
  if (stack.count == 0) return {};
  const kernels::Pixels first = checked_pixels(stack.first);
  const std::ptrdiff_t stride =
      stride_or(stack.slice_stride, "slice_stride", first.height * std::abs(first.row_stride));
  std::vector<ImageView> slices(stack.count, stack.first);
  if (first.data == nullptr) return slices;
  for (int i = 1; i < stack.count; ++i)
    slices[i].data = static_cast<const std::uint8_t*>(slices[i - 1].data) + stride;
  return slices;
}

void check_options(const Options& options) {
  if (!std::isfinite(options.scale_factor) || options.scale_factor <= 1) {
    throw ArgumentError("scale_factor must be a number above 1, such as 1.1");
  }
  if (options.lenient) return;
  const auto [least, most] = std::pair(options.min_size, options.max_size);
  if (options.min_neighbors < 0) throw ArgumentError("min_neighbors may not be negative");
  if (least.width < 0 || least.height < 0) throw ArgumentError("min_size may not be negative");
  if (most.width < 0 || most.height < 0) throw ArgumentError("max_size may not be negative");
  if (most.width > 0 && most.height > 0 && (least.width > most.width || least.height > most.height)) {
    throw ArgumentError("min_size " + size_text(least.width, least.height) + " is above max_size " +
                        size_text(most.width, most.height));
  }
}

Settings checked_settings(Settings settings) {
  if (settings.threads < 0) throw ArgumentError("threads may not be negative; 0 means every core");
  if (settings.device < 0) throw ArgumentError("device may not be negative");
  if (settings.threads == 0) settings.threads = threads_from_environment();
  if (!settings.backend) settings.backend = backend_from_environment();
  return settings;
}

void throw_invalid_samples() {
  throw ArgumentError(
      "image has float samples that are NaN or far outside 0..1; if they are on a 0..255 scale, divide "
      "them by 255 or convert them to 8 bits");
}

}  // namespace haar
