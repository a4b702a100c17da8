#include "detector/api/arguments.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <format>
#include <haardetect/error.hpp>
#include <string>
#include <utility>

#include "detector/platform/environment.hpp"

namespace haar {
namespace {

using kernels::SampleType;

// The bytes along one axis: beyond any memory, yet far from overflow.
constexpr std::ptrdiff_t kMaxExtent = std::ptrdiff_t{1} << 48;

struct Axis {
  const char* stride_name;
  std::ptrdiff_t stride;
  int length;

  [[nodiscard]] std::ptrdiff_t extent() const { return std::abs(stride) * length; }
};

// In the order of `Channels`, and of `Sample`.
constexpr std::array kChannelCounts{1, 2, 3, 4, 3, 4};
constexpr std::array kSampleTypes{SampleType::u8, SampleType::u16, SampleType::f32, SampleType::f64};

std::ptrdiff_t bytes_of(Sample sample) { return std::ptrdiff_t{1} << std::to_underlying(sample); }

std::string size_text(int width, int height) { return std::format("{}x{}", width, height); }

Axis checked_axis(const char* stride_name, std::ptrdiff_t stride, int length) {
  const std::ptrdiff_t limit = kMaxExtent / std::max(length, 1);
  if (stride < -limit || stride > limit) {
    throw ArgumentError(std::format("image {} is {} bytes: too large", stride_name, stride));
  }
  return {stride_name, stride, length};
}

// Channels, columns and rows, with the strides of a packed image in place of unset ones.
std::array<Axis, 3> axes_of(const ImageView& image) {
  if (image.channels > Channels::rgba) throw ArgumentError("image channels is not a known layout");
  if (image.sample > Sample::f64) throw ArgumentError("image sample is not a known type");
  const int count = kChannelCounts[static_cast<int>(image.channels)];
  const std::ptrdiff_t sample_bytes = bytes_of(image.sample);
  const std::ptrdiff_t channel_stride = image.channel_stride.value_or(sample_bytes);
  // A channel stride of 0 is a grey image broadcast to several channels.
  const Axis channels = checked_axis("channel_stride", channel_stride, channel_stride == 0 ? 1 : count);
  const Axis columns =
      checked_axis("pixel_stride", image.pixel_stride.value_or(count * sample_bytes), image.width);
  return {channels, columns,
          checked_axis("row_stride", image.row_stride.value_or(columns.extent()), image.height)};
}

// Samples must not overlap: each stride has to clear all that the smaller strides span.
template <std::size_t kCount>
void check_strides(std::array<Axis, kCount> axes, Sample sample) {
  std::ranges::sort(axes, {}, [](const Axis& axis) { return std::abs(axis.stride); });
  std::ptrdiff_t span = bytes_of(sample);
  const char* cleared = "a sample";
  for (const Axis& axis : axes) {
    if (axis.length <= 1) continue;
    if (std::abs(axis.stride) < span) {
      throw ArgumentError(
          std::format("image strides are too small, so that samples overlap: {} is {} bytes and must clear "
                      "the {} that {} spans",
                      axis.stride_name, axis.stride, span, cleared));
    }
    span += std::abs(axis.stride) * (axis.length - 1);
    cleared = axis.stride_name;
  }
}

}  // namespace

void check_size(std::string_view name, Size size) {
  const auto fail = [&](const std::string& fault) {
    throw ArgumentError(std::string(name) + " width and height are " + size_text(size.width, size.height) +
                        ": " + fault);
  };
  if (size.width < 0 || size.height < 0) fail("neither may be negative");
  if (std::max(size.width, size.height) > kMaxImageSide) {
    fail(std::format("the limit for a side is {}", kMaxImageSide));
  }
  if (std::int64_t{size.width} * size.height > kMaxImagePixels) {
    fail(std::format("the limit is {} pixels", kMaxImagePixels));
  }
}

Frame checked_frame(const ImageView& image) {
  check_size("image", {image.width, image.height});
  const std::array<Axis, 3> axes = axes_of(image);
  if (image.width == 0 || image.height == 0) return {};
  if (image.data == nullptr) throw ArgumentError("image data is null");
  check_strides(axes, image.sample);

  const auto& [channels, columns, rows] = axes;
  kernels::Pixels pixels{.data = static_cast<const std::uint8_t*>(image.data),
                         .width = image.width,
                         .height = image.height,
                         .row_stride = rows.stride,
                         .pixel_stride = columns.stride,
                         .colour_stride = channels.length < 3 ? 0 : channels.stride,
                         .type = kSampleTypes[static_cast<int>(image.sample)]};
  if (image.channels == Channels::rgb || image.channels == Channels::rgba) {
    pixels.data += 2 * channels.stride;
    pixels.colour_stride = -channels.stride;
  }
  return {pixels, image.memory, image.stream};
}

std::vector<ImageView> checked_slices(const ImageStack& stack) {
  if (stack.count < 0) {
    throw ArgumentError(std::format("stack count is {}: it may not be negative", stack.count));
  }
  const bool has_pixels = stack.count > 0 && checked_frame(stack.first).pixels.data != nullptr;
  std::ptrdiff_t stride = 0;
  if (has_pixels) {
    const auto [channels, columns, rows] = axes_of(stack.first);
    stride = stack.slice_stride.value_or(std::max({channels.extent(), columns.extent(), rows.extent()}));
    const Axis depth = checked_axis("slice_stride", stride, stack.count);
    check_strides(std::array{channels, columns, rows, depth}, stack.first.sample);
  }
  std::vector<ImageView> slices(stack.count, stack.first);
  for (int i = 1; i < stack.count; ++i) {
    slices[i].data = static_cast<const std::uint8_t*>(slices[i - 1].data) + stride;
  }
  return slices;
}

void check_options(const Options& options) {
  if (!std::isfinite(options.scale_factor) || options.scale_factor <= 1) {
    throw ArgumentError("scale_factor must be a number above 1, such as 1.1");
  }
  for (const auto& [name, share] :
       {std::pair("min_share", options.min_share), std::pair("max_share", options.max_share)}) {
    if (std::isnan(share) || share < 0 || share > 1)
      throw ArgumentError(std::string(name) + " must be from 0 to 1");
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

Options Options::in_pixels(Size image) const {
  Options result = *this;
  result.min_share = result.max_share = 0;
  const auto side_of = [&](double share) {
    return static_cast<int>(std::lround(share * std::max(image.width, image.height)));
  };
  Size& least = result.min_size;
  Size& most = result.max_size;
  const auto has_maximum = [&] { return most.width != 0 && most.height != 0; };
  if (const int side = std::max(side_of(max_share), 1);
      max_share > 0 && side >= std::max(least.width, least.height)) {
    most = has_maximum() ? Size{std::min(most.width, side), std::min(most.height, side)} : Size{side, side};
  }
  if (const int side = side_of(min_share);
      min_share > 0 && (!has_maximum() || side <= std::min(most.width, most.height))) {
    least = {std::max(least.width, side), std::max(least.height, side)};
  }
  return result;
}

Settings checked_settings(Settings settings) {
  if (settings.threads < 0) throw ArgumentError("threads may not be negative; 0 means every core");
  if (settings.device < 0) throw ArgumentError("device may not be negative");
  if (settings.threads == 0) settings.threads = threads_from_environment();
  if (!settings.backend) settings.backend = backend_from_environment();
  // A GPU may start much later, and a wrong value should not wait for that.
  if (settings.backend != Backend::cpu) static_cast<void>(compilation_from_environment());
  return settings;
}

}  // namespace haar
