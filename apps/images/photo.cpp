#include "apps/images/photo.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "apps/images/codecs.hpp"

namespace haar::apps {

Photo blank_photo(int width, int height, Channels channels) {
  Picture picture = {nullptr, width, height, channels};
  const auto memory = std::make_shared<std::vector<std::uint8_t>>(picture.bytes());
  picture.data = memory->data();
  return {picture, memory};
}

Photo in_colour(const Photo& photo) {
  const Picture& source = photo.picture;
  if (source.channels != Channels::grey) return photo;
  Photo colour = blank_photo(source.width, source.height, Channels::rgb);
  for (std::size_t i = 0; i < source.pixels(); ++i)
    std::fill_n(colour.picture.data + 3 * i, 3, source.data[i]);
  return colour;
}

Photo crop(const Photo& photo, const Finding& detection, double margin) {
  const Picture& source = photo.picture;
  const auto share_of = [&](int side) { return static_cast<int>(std::lround(margin * side)); };
  const Box box = grown(detection.box, share_of(detection.box.width), share_of(detection.box.height));
  if (detection.angle != 0) return codecs().cut_out(photo, {box, detection.angle});
  const Box inside = clipped(box, {source.width, source.height});
  Photo part = blank_photo(inside.width, inside.height, source.channels);
  part.colour_profile = photo.colour_profile;
  for (int y = 0; y < inside.height; ++y) {
    std::copy(source.at(inside.x, inside.y + y), source.at(inside.x + inside.width, inside.y + y),
              part.picture.at(0, y));
  }
  return part;
}

Photo square_crop(const Photo& photo, const Finding& detection, double margin, int side) {
  const Picture& source = photo.picture;
  const Box& box = detection.box;
  const bool is_upright = detection.angle == 0;
  const int least = std::max(box.width, box.height);
  int length = least + 2 * static_cast<int>(std::lround(margin * least));
  if (is_upright) length = std::max(least, std::min({length, source.width, source.height}));
  const auto start_of = [&](int start, int extent, int room) {
    const int centred = start - (length - extent) / 2;
    return is_upright && length <= room ? std::clamp(centred, 0, room - length) : centred;
  };
  const Box square = {start_of(box.x, box.width, source.width), start_of(box.y, box.height, source.height),
                      length, length};
  return resized(codecs().cut_out(photo, {square, detection.angle}), 1.0 * side / length);
}

Photo resized(const Photo& photo, double zoom) { return zoom == 1 ? photo : codecs().resize(photo, zoom); }

}  // namespace haar::apps
