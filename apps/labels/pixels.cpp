#include "apps/labels/pixels.hpp"

#include <algorithm>
#include <vips/vips8>

namespace haar::apps {

Size size_of(const Photo& photo) { return {photo.picture.width, photo.picture.height}; }

Photo copy_of(const Picture& picture) {
  Photo copy = blank_photo(picture.width, picture.height, picture.channels);
  std::copy_n(picture.data, picture.bytes(), copy.picture.data);
  return copy;
}

Photo with_rim(const Photo& photo, int rim) {
  return render([&] {
    return image_of(photo).embed(rim, rim, photo.picture.width + 2 * rim, photo.picture.height + 2 * rim,
                                 vips::VImage::option()->set("extend", VIPS_EXTEND_COPY));
  });
}

void fill(const Picture& target, const Box& area, const Picture& source, int left, int top) {
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      std::copy_n(source.at((left + x) % source.width, (top + y) % source.height), source.channel_count(),
                  target.at(area.x + x, area.y + y));
    }
  }
}

}  // namespace haar::apps
