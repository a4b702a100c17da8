// Plain structs that describe borrowed memory and results, on the host and on the device.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define HAAR_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define HAAR_HOST_DEVICE inline
#endif

namespace haar::kernels {

// A pitched image. The pitch counts elements and may be negative.
template <class Element>
struct Plane {
  Element* data = nullptr;
  int width = 0;
  int height = 0;
  std::ptrdiff_t pitch = 0;

  [[nodiscard]] HAAR_HOST_DEVICE Element* row(int y) const { return data + y * pitch; }
  [[nodiscard]] HAAR_HOST_DEVICE Plane<const Element> as_const() const {
    return {data, width, height, pitch};
  }
};

using GreyPlane = Plane<const std::uint8_t>;

enum class SampleType : std::uint8_t { u8, u16, f32, f64 };

// An image in any layout. Strides count bytes and may be negative.
struct Pixels {
  const std::uint8_t* data = nullptr;  // The top left pixel's grey or blue sample.
  int width = 0;
  int height = 0;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t pixel_stride = 0;
  std::ptrdiff_t colour_stride = 0;  // From blue to green, and from green to red. 0 in a grey image.
  SampleType type = SampleType::u8;

  // Whether kernels can scan it as it is.
  [[nodiscard]] bool is_grey_plane() const {
    return type == SampleType::u8 && colour_stride == 0 && pixel_stride == 1;
  }
  [[nodiscard]] GreyPlane as_grey_plane() const { return {data, width, height, row_stride}; }
};

// One image of the pyramid, and the grid of windows to look at in it.
struct Level {
  float scale = 1;
  int width = 0;
  int height = 0;
  int step = 1;  // Pixels between neighbouring windows: 1 or 2.
  int columns = 0;
  int rows = 0;
};

// A window that passed every stage, at pixel (x, y) of its level's image.
struct Hit {
  int level = 0;
  int x = 0;
  int y = 0;
  double score = 0;  // The last stage's sum.

  bool operator==(const Hit&) const = default;
};

}  // namespace haar::kernels
