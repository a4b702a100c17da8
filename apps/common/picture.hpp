#pragma once

#include <cstddef>
#include <cstdint>
#include <haardetect/image.hpp>

namespace haar::apps {

/// Borrowed 8-bit pixels without gaps: grey, RGB or BGR.
struct Picture {
  std::uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  Channels channels = Channels::grey;

  [[nodiscard]] int channel_count() const { return channels == Channels::grey ? 1 : 3; }
  [[nodiscard]] std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  [[nodiscard]] std::size_t bytes() const { return pixels() * channel_count(); }
  [[nodiscard]] std::uint8_t* at(int x, int y) const {
    return data + (static_cast<std::size_t>(y) * width + x) * channel_count();
  }
  [[nodiscard]] ImageView view() const { return {data, width, height, channels}; }
};

}  // namespace haar::apps
