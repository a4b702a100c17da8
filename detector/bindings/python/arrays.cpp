#include "detector/bindings/python/arrays.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <functional>
#include <haardetect/error.hpp>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace haar::python {
namespace {

namespace nb = nanobind;

[[noreturn]] void throw_bad_shape(const AnyArray& array, const std::string& fault) {
  throw ArgumentError(
      std::format("image shape is ({:n}): {}", std::span(array.shape_ptr(), array.ndim()), fault));
}

int length_of(const AnyArray& array, std::size_t axis) {
  if (!std::in_range<int>(array.shape(axis))) throw_bad_shape(array, "too large");
  return static_cast<int>(array.shape(axis));
}

std::ptrdiff_t byte_stride(const AnyArray& array, std::size_t axis) {
  return static_cast<std::ptrdiff_t>(array.stride(axis) * array.itemsize());
}

Sample sample_of(const AnyArray& array) {
  if (array.dtype() == nb::dtype<std::uint8_t>()) return Sample::u8;
  if (array.dtype() == nb::dtype<std::uint16_t>()) return Sample::u16;
  if (array.dtype() == nb::dtype<float>()) return Sample::f32;
  if (array.dtype() == nb::dtype<double>()) return Sample::f64;
  throw ArgumentError("image dtype must be uint8, uint16, or float32 or float64 in 0..1; convert it");
}

Memory memory_of(const AnyArray& array) {
  switch (array.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
      return Memory::host;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
      return Memory::device;
    default:
      throw ArgumentError("image is on a device that is neither the CPU nor a CUDA GPU; copy it to either");
  }
}

Channels channels_of(const AnyArray& array, std::size_t axis, bool rgb) {
  const std::array by_count{Channels::grey, Channels::grey_alpha, rgb ? Channels::rgb : Channels::bgr,
                            rgb ? Channels::rgba : Channels::bgra};
  const std::size_t count = array.shape(axis);
  if (count >= 1 && count <= by_count.size()) return by_count[count - 1];
  throw_bad_shape(array, std::format("that is {} channels, not 1 to 4; check layout ('hwc' or 'chw'), and "
                                     "give a stack of images to detect_batch",
                                     count));
}

// The image that the axes from `first` onwards describe.
ImageView view_of(const AnyArray& array, std::size_t first, bool rgb, bool planar) {
  const bool has_channels = array.ndim() == first + 3;
  if (!has_channels && array.ndim() != first + 2) {
    throw_bad_shape(array, "detect takes 2 or 3 dimensions, and detect_batch a list or 3 or 4 dimensions");
  }
  const std::size_t rows = has_channels && planar ? first + 1 : first;
  ImageView view{.data = array.data(),
                 .width = length_of(array, rows + 1),
                 .height = length_of(array, rows),
                 .row_stride = byte_stride(array, rows),
                 .sample = sample_of(array),
                 .pixel_stride = byte_stride(array, rows + 1),
                 .memory = memory_of(array)};
  if (has_channels) {
    const std::size_t channels = planar ? first : first + 2;
    view.channels = channels_of(array, channels, rgb);
    view.channel_stride = byte_stride(array, channels);
  }
  return view;
}

// A new array with a row of `Width` values for each detection, or with one value and no second axis.
template <class Value, std::size_t Width = 1, class Found, class Field>
nb::ndarray<nb::numpy, Value> column(std::span<const Found> found, const Field& field) {
  using Rows = std::vector<std::array<Value, Width>>;
  auto rows = std::make_unique<Rows>(found.size());
  std::ranges::transform(found, rows->begin(),
                         [&](const Found& one) { return typename Rows::value_type{field(one)}; });
  const nb::capsule owner(rows.get(), [](void* owned) noexcept { delete static_cast<Rows*>(owned); });
  const std::array shape = {found.size(), Width};
  return {rows.release()->data(), Width == 1 ? 1U : 2U, shape.data(), owner};
}

}  // namespace

Image image_from(const AnyArray& array, bool rgb, bool planar) {
  return {array, view_of(array, 0, rgb, planar)};
}

ImageStack stack_from(const AnyArray& array, bool rgb, bool planar) {
  return {view_of(array, 1, rgb, planar), length_of(array, 0), byte_stride(array, 0)};
}

Tuple columns_of(std::span<const Detection> found) {
  const auto box = [](const Detection& one) {
    return std::array{one.box.x, one.box.y, one.box.width, one.box.height};
  };
  return nb::make_tuple(column<std::int32_t, 4>(found, box),
                        column<std::int32_t>(found, std::mem_fn(&Detection::neighbors)),
                        column<double>(found, std::mem_fn(&Detection::score)));
}

Tuple columns_of(std::span<const Finding> found) {
  nb::list parts;
  for (const Finding& one : found)
    parts.append(one.parts.empty() ? nb::object(nb::none()) : columns_of(one.parts));
  const Tuple plain = columns_of(std::vector<Detection>(found.begin(), found.end()));
  return nb::make_tuple(plain[0], plain[1], plain[2], column<double>(found, std::mem_fn(&Finding::angle)),
                        column<bool>(found, std::mem_fn(&Finding::mirrored)),
                        column<std::int32_t>(found, std::mem_fn(&Finding::cascade)), parts);
}

}  // namespace haar::python
