#include "apps/images/vips/reader.hpp"

#include <memory>
#include <optional>
#include <utility>
#include <vips/vips8>

#include "apps/images/heif.hpp"
#include "apps/images/png.hpp"
#include "apps/images/vips/bmp.hpp"
#include "apps/images/vips/libvips.hpp"
#include "apps/images/vips/samples.hpp"
#include "apps/images/vips/tiff.hpp"

namespace haar::apps {
namespace {

using vips::VImage;

// On this thread: `copy_memory` would pass each strip between threads that can only take turns.
VImage read_pixels(const VImage& header) {
  constexpr int kStripRows = 16;
  VImage image = VImage::new_memory();
  const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> strip(vips_region_new(header.get_image()),
                                                                     g_object_unref);
  bool good =
      strip &&
      vips_image_pipelinev(image.get_image(), VIPS_DEMAND_STYLE_ANY, header.get_image(), nullptr) == 0 &&
      vips_image_write_prepare(image.get_image()) == 0;
  for (int y = 0; good && y < header.height(); ++y) {
    const VipsRect rows = {0, y, header.width(), kStripRows};
    good = (y % kStripRows != 0 || vips_region_prepare(strip.get(), &rows) == 0) &&
           vips_image_write_line(image.get_image(), y, VIPS_REGION_ADDR(strip.get(), 0, y)) == 0;
  }
  if (!good) throw vips::VError();
  return image;
}

Photo photo_of(const VImage& pixels, bool has_alpha) {
  const auto image = std::make_shared<VImage>(normalised(pixels, has_alpha).copy_memory());
  Photo photo = {{VIPS_IMAGE_ADDR(image->get_image(), 0, 0), image->width(), image->height(),
                  image->bands() == 1 ? Channels::grey : Channels::rgb},
                 image};
  if (image->get_typeof(VIPS_META_ICC_NAME) != 0) {
    std::size_t length = 0;
    const void* profile = image->get_blob(VIPS_META_ICC_NAME, &length);
    photo.colour_profile.assign(static_cast<const char*>(profile), length);
  }
  return photo;
}

// Its functions throw `vips::VError`.
class Reader {
 public:
  Reader(const FormatFacts& format, std::string_view file)
      : format_(&format),
        mended_(is(ImageFormat::png) ? with_exif_before_pixels(file) : std::nullopt),
        source_(source_of(mended_ ? *mended_ : file)) {
    if (is(ImageFormat::tiff)) {
      tiff_ = survey_tiff(source_);
    } else {
      header_ = load();
    }
  }

  [[nodiscard]] Size size() const { return tiff_ ? tiff_->size : Size{header_.width(), header_.height()}; }
  [[nodiscard]] bool is_camera_raw() const { return tiff_ && tiff_->is_camera_raw; }

  [[nodiscard]] Photo read_photo() {
    if (tiff_ && tiff_->is_subsampled) return photo_of(read_subsampled_tiff(source_, tiff_->page), false);
    // A loader reads once, so a second run needs a new one.
    const VImage header = header_.is_null() ? load() : std::exchange(header_, VImage());
    if (is(ImageFormat::heif)) check_room_for_heif(VIPS_IMAGE_N_PELS(header.get_image()));
    const VImage pixels = read_pixels(header);
    // PFM stores its bottom row first, and libvips takes that for the top.
    const bool upside_down = is(ImageFormat::pnm) && pixels.format() == VIPS_FORMAT_FLOAT;
    return photo_of(upside_down ? pixels.flipver() : pixels, !tiff_ || tiff_->has_alpha);
  }

 private:
  static vips::VSource source_of(std::string_view bytes) {
    return vips::VSource::new_from_memory(bytes.data(), bytes.size());
  }

  [[nodiscard]] bool is(ImageFormat format) const { return format_->id == format; }

  // Reads the header; pixels follow on demand.
  [[nodiscard]] VImage load() const {
    VImage image;
    vips::VOption* options = VImage::option()
                                 ->set("source", source_)
                                 ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                 ->set("fail_on", VIPS_FAIL_ON_TRUNCATED)
                                 ->set("out", &image);
    VImage::call(format_->loader, tiff_ ? options->set("page", tiff_->page) : options);
    return image;
  }

  const FormatFacts* format_;
  std::optional<std::string> mended_;  // What libvips reads in place of the file.
  vips::VSource source_;
  std::optional<TiffFacts> tiff_;
  VImage header_;
};

}  // namespace

bool has_loader(const FormatFacts& format) {
  return format.loader == nullptr || has_operation(format.loader, format.module);
}

OpenImage open_image(const FormatFacts& format, std::string_view file) {
  if (format.id == ImageFormat::bmp) return {bmp_size(file), false, [file] { return decode_bmp(file); }};
  std::shared_ptr<Reader> reader;
  with_libvips([&] { reader = std::make_shared<Reader>(format, file); });
  return {reader->size(), reader->is_camera_raw(), [reader] {
            Photo photo;
            with_libvips([&] { photo = reader->read_photo(); });
            return photo;
          }};
}

}  // namespace haar::apps
