// Python's arrays as the library's images, and its detections as NumPy arrays.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <haardetect/search.hpp>
#include <span>
#include <vector>

namespace haar::python {

using AnyArray = nanobind::ndarray<nanobind::ro>;

struct Image {
  AnyArray owner;  // Keeps the pixels alive.
  ImageView view;
};

// `planar` puts the channels before the rows. An array on a GPU must be ready on the default stream.
[[nodiscard]] Image image_from(const AnyArray& array, bool rgb, bool planar);
// The images along the array's first axis.
[[nodiscard]] std::vector<Image> slices_from(const AnyArray& array, bool rgb, bool planar);

// The fields of `haardetect.Detections`, in order.
[[nodiscard]] nanobind::tuple columns_of(std::span<const Detection> found);
// Those as one tuple, and then the further fields of `haardetect.Findings`.
[[nodiscard]] nanobind::tuple columns_of(std::span<const Finding> found);

}  // namespace haar::python
