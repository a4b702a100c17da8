#include "apps/images/vips/bmp.hpp"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <algorithm>
#include <memory>
#include <new>

#include "apps/images/formats.hpp"

namespace haar::apps {
namespace {

struct CloseLoader {
  void operator()(GdkPixbufLoader* loader) const {
    gdk_pixbuf_loader_close(loader, nullptr);
    g_object_unref(loader);
  }
};
using Loader = std::unique_ptr<GdkPixbufLoader, CloseLoader>;

[[noreturn]] void fail(GError* error) {
  const std::unique_ptr<GError, decltype(&g_error_free)> owner(error, g_error_free);
  if (g_error_matches(error, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_INSUFFICIENT_MEMORY) != 0)
    throw std::bad_alloc();
  throw Failure("{}", error ? error->message : "its header is damaged");
}

// Named by type, so that none of gdk-pixbuf's other loaders sees the file.
Loader new_loader() {
  GError* error = nullptr;
  Loader loader(gdk_pixbuf_loader_new_with_type("bmp", &error));
  if (!loader) fail(error);
  return loader;
}

void feed(const Loader& loader, std::string_view bytes) {
  GError* error = nullptr;
  if (gdk_pixbuf_loader_write(loader.get(), reinterpret_cast<const guchar*>(bytes.data()), bytes.size(),
                              &error) == 0) {
    fail(error);
  }
}

void note_size(GdkPixbufLoader* loader, int width, int height, Size* size) {
  *size = {width, height};
  gdk_pixbuf_loader_set_size(loader, 0, 0);  // It then stops before it allocates.
}

void count_rows(GdkPixbufLoader* /*loader*/, int /*x*/, int /*y*/, int /*width*/, int height, int* rows) {
  *rows += height;
}

// Programs that know nothing of alpha leave it 0 throughout, and viewers then show the colours.
bool uses_alpha(const GdkPixbuf* pixbuf) {
  if (gdk_pixbuf_get_has_alpha(pixbuf) == 0) return false;
  const std::uint8_t* bytes = gdk_pixbuf_read_pixels(pixbuf);  // Rows of four channels have no gaps.
  const std::size_t length = gdk_pixbuf_get_byte_length(pixbuf);
  for (std::size_t alpha = 3; alpha < length; alpha += 4) {
    if (bytes[alpha] != 0) return true;
  }
  return false;
}

}  // namespace

Size bmp_size(std::string_view file) {
  Size size;
  const Loader loader = new_loader();
  g_signal_connect(loader.get(), "size-prepared", G_CALLBACK(note_size), &size);
  try {
    feed(loader, file.substr(0, kSignatureBytes));
  } catch (const Failure&) {
    if (size == Size()) throw;
  }
  if (size == Size()) throw CutShort();
  return size;
}

Photo decode_bmp(std::string_view file) {
  // The loader takes a file that ends early for complete, and leaves its other rows as the memory was.
  int rows = 0;
  const Loader loader = new_loader();
  g_signal_connect(loader.get(), "area-updated", G_CALLBACK(count_rows), &rows);
  feed(loader, file);
  const GdkPixbuf* pixbuf = gdk_pixbuf_loader_get_pixbuf(loader.get());
  if (!pixbuf || rows < gdk_pixbuf_get_height(pixbuf)) throw CutShort();

  Photo photo = blank_photo(gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf), Channels::rgb);
  const Picture& picture = photo.picture;
  const int channels = gdk_pixbuf_get_n_channels(pixbuf);
  const std::ptrdiff_t stride = gdk_pixbuf_get_rowstride(pixbuf);
  const bool has_alpha = uses_alpha(pixbuf);
  for (int y = 0; y < picture.height; ++y) {
    const std::uint8_t* from = gdk_pixbuf_read_pixels(pixbuf) + y * stride;
    std::uint8_t* to = picture.at(0, y);
    for (int x = picture.width; x > 0; --x, from += channels, to += 3) {
      if (!has_alpha || from[3] != 0) std::copy_n(from, 3, to);
    }
  }
  return photo;
}

}  // namespace haar::apps
