// Python's arrays as the library's images, and its detections as NumPy arrays.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <haardetect/search.hpp>
#include <span>

namespace haar::python {

using AnyArray = nanobind::ndarray<nanobind::ro>;

struct Image {
  AnyArray owner;  // Keeps the pixels alive.
  ImageView view;
};

// `planar` puts the channels before the rows. An array on a GPU must be ready on the default stream.
[[nodiscard]] Image image_from(const AnyArray& array, bool rgb, bool planar);
// The images along the array's first axis.
[[nodiscard]] ImageStack stack_from(const AnyArray& array, bool rgb, bool planar);

using Tuple = nanobind::typed<nanobind::tuple, nanobind::any, nanobind::ellipsis>;

// The first three fields of `haardetect.Detections`.
[[nodiscard]] Tuple columns_of(std::span<const Detection> found);
// All of its fields. An object without parts has None for them.
[[nodiscard]] Tuple columns_of(std::span<const Finding> found);

}  // namespace haar::python
