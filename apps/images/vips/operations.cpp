#include <format>
#include <memory>
#include <vector>
#include <vips/vips8>

#include "apps/images/codecs.hpp"
#include "apps/images/vips/libvips.hpp"
#include "apps/images/vips/reader.hpp"

namespace haar::apps {
namespace {

using vips::VImage;

std::string encode(const Photo& photo, const char* saver, std::string_view xmp) {
  void* bytes = nullptr;
  std::size_t length = 0;
  with_libvips([&] {
    const VImage image = image_of(photo);
    if (!xmp.empty()) vips_image_set_blob_copy(image.get_image(), VIPS_META_XMP_NAME, xmp.data(), xmp.size());
    image.write_to_buffer(saver, &bytes, &length);
  });
  const std::unique_ptr<void, decltype(&g_free)> owner(bytes, g_free);
  return {static_cast<const char*>(bytes), length};
}

Photo changed(const Photo& photo, const std::function<VImage(const VImage&)>& change) {
  Photo result = render([&] { return change(image_of(photo)); });
  result.colour_profile = photo.colour_profile;
  return result;
}

Photo cut_out(const Photo& photo, const TurnedBox& turned) {
  const Box& box = turned.box;
  // For libvips, whole numbers are the middles of pixels.
  const double across = (box.width - 1) / 2.0;
  const double down = (box.height - 1) / 2.0;
  return changed(photo, [&](const VImage& image) {
    vips::VOption* const placement = VImage::option()
                                         ->set("idx", -box.x - across)
                                         ->set("idy", -box.y - down)
                                         ->set("odx", across)
                                         ->set("ody", down)
                                         ->set("oarea", std::vector{0, 0, box.width, box.height});
    return image.affine({turned.cosine, turned.sine, -turned.sine, turned.cosine}, placement);
  });
}

Photo resize(const Photo& photo, double zoom) {
  return changed(photo, [&](const VImage& image) { return image.resize(zoom); });
}

Photo letter(const std::string& text, int font_size) {
  const std::unique_ptr<char, decltype(&g_free)> markup(g_markup_escape_text(text.c_str(), -1), g_free);
  const std::string font = std::format("sans bold {}px", font_size);
  return render([&] { return VImage::text(markup.get(), VImage::option()->set("font", font.c_str())); });
}

}  // namespace

extern "C" const Codecs kHaarCodecs = {has_loader, open_image, encode, cut_out, resize, letter};

}  // namespace haar::apps
