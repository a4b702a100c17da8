// This header stays valid C++11, for <haardetect/opencv.hpp>.
#pragma once

#include <type_traits>

namespace haar {

/// Marks a type with a `width` and a `height` that converts to `Size`, as `cv::Size` does with
/// <haardetect/opencv.hpp>.
template <class Other>
struct ConvertsToSize : std::false_type {};

struct Size {
  constexpr Size() = default;
  constexpr Size(int columns, int rows) : width(columns), height(rows) {}
  // NOLINTNEXTLINE(modernize-*, readability-redundant-typename)
  template <class Other, class = typename std::enable_if<ConvertsToSize<Other>::value>::type>
  constexpr Size(const Other& size) : width(size.width), height(size.height) {}

  int width = 0;
  int height = 0;

  friend constexpr bool operator==(Size a, Size b) { return a.width == b.width && a.height == b.height; }
  friend constexpr bool operator!=(Size a, Size b) { return !(a == b); }
};

/// A rectangle of pixels; (x, y) is its top left corner.
struct Box {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  friend constexpr bool operator==(const Box& a, const Box& b) {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
  }
  friend constexpr bool operator!=(const Box& a, const Box& b) { return !(a == b); }
};

}  // namespace haar
