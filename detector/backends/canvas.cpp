#include "detector/backends/canvas.hpp"

#include <optional>

namespace haar {
namespace {

using kernels::kWarpUnit;

// A view that only cuts a rectangle out of the source needs no drawing.
std::optional<kernels::GreyPlane> as_crop(const kernels::Warp& warp, const kernels::GreyPlane& source) {
  const std::int64_t x = warp.x.origin / kWarpUnit;
  const std::int64_t y = warp.y.origin / kWarpUnit;
  const bool is_shift = warp.x == kernels::WarpAxis{x * kWarpUnit, kWarpUnit, 0} &&
                        warp.y == kernels::WarpAxis{y * kWarpUnit, 0, kWarpUnit};
  if (!is_shift || x < 0 || y < 0 || x + warp.width > source.width || y + warp.height > source.height) {
    return std::nullopt;
  }
  return kernels::GreyPlane{source.row(static_cast<int>(y)) + x, warp.width, warp.height, source.pitch};
}

std::size_t bytes_of(const kernels::Warp& warp) { return static_cast<std::size_t>(warp.width) * warp.height; }

}  // namespace

std::vector<ImageView> Canvas::draw(std::span<const kernels::Warp> warps, const Threads& threads) {
  std::size_t bytes = 0;
  for (const kernels::Warp& warp : warps) bytes += as_crop(warp, source()) ? 0 : bytes_of(warp);
  std::uint8_t* room = reserve(bytes);

  std::vector<ImageView> images;
  std::vector<Drawing> drawings;
  for (int view = 0; const kernels::Warp& warp : warps) {
    std::optional<kernels::GreyPlane> plane = as_crop(warp, source());
    if (!plane) {
      drawings.push_back({warp, {room, warp.width, warp.height, warp.width}, view});
      plane = drawings.back().target.as_const();
      room += bytes_of(warp);
    }
    images.push_back({plane->data, plane->width, plane->height, Channels::grey, plane->pitch});
    locate(images.back(), view++);
  }
  fill(drawings, threads);
  return images;
}

}  // namespace haar
