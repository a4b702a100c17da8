#include "apps/images/photo.hpp"

#include <algorithm>
#include <cmath>
#include <vector>
#include <vips/vips8>

#include "apps/common/turned_box.hpp"
#include "apps/images/libvips.hpp"

namespace haar::apps {
namespace {

Photo upright_crop(const Photo& photo, const Box& box, double angle) {
  const TurnedBox turned(box, angle);
  // For libvips, whole numbers are the middles of pixels.
  const double across = turned.half.across - 0.5;
  const double down = turned.half.down - 0.5;
  void* pixels = nullptr;
  with_libvips([&] {
    vips::VOption* const placement = vips::VImage::option()
                                         ->set("idx", -box.x - across)
                                         ->set("idy", -box.y - down)
                                         ->set("odx", across)
                                         ->set("ody", down)
                                         ->set("oarea", std::vector{0, 0, box.width, box.height});
    std::size_t bytes = 0;
    pixels = image_of(photo)
                 .affine({turned.cosine, turned.sine, -turned.sine, turned.cosine}, placement)
                 .write_to_memory(&bytes);
  });
  return {{static_cast<std::uint8_t*>(pixels), box.width, box.height, photo.picture.channels},
          {pixels, g_free},
          photo.colour_profile};
}

}  // namespace

Photo blank_photo(int width, int height, Channels channels) {
  Picture picture = {nullptr, width, height, channels};
  const auto memory = std::make_shared<std::vector<std::uint8_t>>(picture.bytes());
  picture.data = memory->data();
  return {picture, memory};
}

vips::VImage image_of(const Photo& photo) {
  const Picture& picture = photo.picture;
  const VipsInterpretation space = picture.bands() == 1 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
  vips::VImage image = vips::VImage::new_from_memory(picture.data, picture.bytes(), picture.width,
                                                     picture.height, picture.bands(), VIPS_FORMAT_UCHAR)
                           .copy(vips::VImage::option()->set("interpretation", space));
  if (const std::string& profile = photo.colour_profile; !profile.empty()) {
    vips_image_set_blob_copy(image.get_image(), VIPS_META_ICC_NAME, profile.data(), profile.size());
  }
  return image;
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
  if (detection.angle != 0) return upright_crop(photo, box, detection.angle);
  const int left = std::max(0, box.x);
  const int top = std::max(0, box.y);
  const int right = std::min(source.width, box.x + box.width);
  const int bottom = std::min(source.height, box.y + box.height);

  Photo part = blank_photo(right - left, bottom - top, source.channels);
  part.colour_profile = photo.colour_profile;
  for (int y = top; y < bottom; ++y)
    std::copy(source.at(left, y), source.at(right, y), part.picture.at(0, y - top));
  return part;
}

}  // namespace haar::apps
