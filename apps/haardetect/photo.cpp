#include "apps/haardetect/photo.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace haar::apps {
namespace {

Photo blank_photo(int width, int height, Channels channels) {
  Picture picture = {nullptr, width, height, channels};
  const auto memory = std::make_shared<std::vector<std::uint8_t>>(picture.bytes());
  picture.data = memory->data();
  return {picture, memory};
}

}  // namespace

Photo in_colour(const Photo& photo) {
  const Picture& source = photo.picture;
  if (source.channels != Channels::grey) return photo;
  Photo colour = blank_photo(source.width, source.height, Channels::rgb);
  for (std::size_t i = 0; i < source.pixels(); ++i)
    std::fill_n(colour.picture.data + 3 * i, 3, source.data[i]);
  return colour;
}

Photo crop(const Photo& photo, const Detection& detection, double margin) {
  const Picture& source = photo.picture;
  const Box& box = detection.box;
  const auto across = static_cast<int>(std::lround(margin * box.width));
  const auto down = static_cast<int>(std::lround(margin * box.height));
  const int left = std::max(0, box.x - across);
  const int top = std::max(0, box.y - down);
  const int right = std::min(source.width, box.x + box.width + across);
  const int bottom = std::min(source.height, box.y + box.height + down);

  Photo part = blank_photo(right - left, bottom - top, source.channels);
  part.colour_profile = photo.colour_profile;
  for (int y = top; y < bottom; ++y)
    std::copy(source.at(left, y), source.at(right, y), part.picture.at(0, y - top));
  return part;
}

}  // namespace haar::apps
