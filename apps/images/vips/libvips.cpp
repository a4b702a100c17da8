#include "apps/images/vips/libvips.hpp"

#include <gmodule.h>

#include <format>
#include <mutex>
#include <new>
#include <shared_mutex>
#include <vips/vips8>

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

// The first line names the cause, as "VipsJpeg: Premature end of input file"; the rest are its effects.
std::string first_cause(std::string_view log) {
  std::string_view line = log.substr(0, log.find('\n'));
  // Except that libheif finds the end of a file by seeking past it.
  if (line.contains("bad seek") && line.size() + 1 < log.size()) {
    return first_cause(log.substr(line.size() + 1));
  }
  if (const std::size_t colon = line.find(": "); colon != std::string_view::npos)
    line.remove_prefix(colon + 2);
  return std::string(line);
}

void start_libvips() {
  [[maybe_unused]] static const bool has_started = [] {
    // Valid HEIC and TIFF files raise warnings.
    g_log_set_default_handler([](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
    if (VIPS_INIT("haardetect") != 0)
      throw Failure("cannot start libvips: {}", first_cause(vips_error_buffer()));
    vips_cache_set_max(0);
    return true;
  }();
}

}  // namespace

bool has_operation(const char* operation, const char* module) {
  start_libvips();
  static std::mutex loading;
  const std::scoped_lock lock(loading);
  if (module && vips_type_find("VipsOperation", operation) == 0) {
    const std::string path = std::format("{}/vips-modules-{}.{}/vips-{}", HAARDETECT_VIPS_LIBDIR,
                                         vips_version(0), vips_version(1), module);
    g_module_open(path.c_str(), G_MODULE_BIND_LAZY);
  }
  return vips_type_find("VipsOperation", operation) != 0;
}

void with_libvips(const std::function<void()>& work) {
  start_libvips();
  static std::shared_mutex error_log;
  try {
    const std::shared_lock with_others(error_log);
    work();
  } catch (const vips::VError&) {
    // All threads share one error log. Only a run on its own is sure to read its own error there.
    const std::scoped_lock alone(error_log);
    vips_error_clear();
    try {
      work();
    } catch (const vips::VError& error) {
      const std::string cause = first_cause(error.what());
      if (cause.starts_with("out of memory")) throw std::bad_alloc();
      throw Failure("{}", cause);
    }
  }
}

vips::VImage image_of(const Photo& photo) {
  const Picture& picture = photo.picture;
  const VipsInterpretation space =
      picture.channel_count() == 1 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
  vips::VImage image =
      vips::VImage::new_from_memory(picture.data, picture.bytes(), picture.width, picture.height,
                                    picture.channel_count(), VIPS_FORMAT_UCHAR)
          .copy(vips::VImage::option()->set("interpretation", space));
  if (const std::string& profile = photo.colour_profile; !profile.empty()) {
    vips_image_set_blob_copy(image.get_image(), VIPS_META_ICC_NAME, profile.data(), profile.size());
  }
  return image;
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

}  // namespace haar::apps
