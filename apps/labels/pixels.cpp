#include "apps/labels/pixels.hpp"

#include <algorithm>
#include <vips/vips8>

#include "apps/images/libvips.hpp"

namespace haar::apps {

Size size_of(const Photo& photo) { return {photo.picture.width, photo.picture.height}; }

Photo copy_of(const Picture& picture) {
  Photo copy = blank_photo(picture.width, picture.height, picture.channels);
  std::copy_n(picture.data, picture.bytes(), copy.picture.data);
  return copy;
}

Photo render(const std::function<vips::VImage()>& operations) {
  Photo photo;
  with_libvips([&] {
    const vips::VImage image = operations();
    std::size_t bytes = 0;
    void* pixels = image.write_to_memory(&bytes);
    const Channels channels = image.bands() == 1 ? Channels::grey : Channels::rgb;
    photo = {{static_cast<std::uint8_t*>(pixels), image.width(), image.height(), channels}, {pixels, g_free}};
  });
  return photo;
}

Photo resized(const Photo& photo, double zoom) {
  return zoom == 1 ? photo : render([&] { return image_of(photo).resize(zoom); });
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
      std::copy_n(source.at((left + x) % source.width, (top + y) % source.height), source.bands(),
                  target.at(area.x + x, area.y + y));
    }
  }
}

}  // namespace haar::apps
