#include "apps/images/image_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vips/vips8>

#include "apps/images/bmp.hpp"
#include "apps/images/heif.hpp"
#include "apps/images/jpeg.hpp"
#include "apps/images/libvips.hpp"
#include "apps/images/png.hpp"
#include "apps/images/samples.hpp"
#include "apps/images/tiff.hpp"

namespace haar::apps {
namespace {

using vips::VImage;

vips::VSource open_source(const std::string& path) {
  // By descriptor, as libvips reads options out of a name like b.jpg[1].
  const int file = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw Failure("{}", system_cause());
  VipsSource* source = vips_source_new_from_descriptor(file);
  close(file);
  if (!source) throw Failure("it cannot be read");
  return {source};
}

vips::VSource source_holding(std::string_view bytes) {
  VipsBlob* copy = vips_blob_copy(bytes.data(), bytes.size());
  const vips::VSource source = vips::VSource::new_from_blob(copy);
  vips_area_unref(VIPS_AREA(copy));
  return source;
}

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

}  // namespace

class ImageFile::Source {
 public:
  explicit Source(const std::string& path)
      : file_(open_source(path)), source_(file_), format_(&identify(start(), path)) {
    if (format_->loader && !has_operation(format_->loader, format_->module)) {
      throw Failure("this system's libvips has no {} loader; export the photo as JPEG or PNG", format_->name);
    }
  }

  [[nodiscard]] Size read_header() {
    if (is(ImageFormat::bmp)) return bmp_size(content());
    if (is(ImageFormat::tiff)) {
      with_libvips([&] { tiff_ = survey_tiff(source_); });
      return tiff_->size;
    }
    if (is(ImageFormat::png)) {
      if (const auto reordered = with_exif_before_pixels(content())) source_ = source_holding(*reordered);
    }
    with_libvips([&] { header_ = load(); });
    return {header_.width(), header_.height()};
  }

  [[nodiscard]] bool is_camera_raw() const { return tiff_ && tiff_->is_camera_raw; }

  [[nodiscard]] Photo decode() {
    if (is(ImageFormat::bmp)) return decode_bmp(content());
    if (is(ImageFormat::jpeg)) {
      if (std::optional<Photo> photo = decode_if_flawless()) return *std::move(photo);
      check_jpeg_is_complete(content());
      source_ = source_holding(std::string(content()).append(kJpegEndMarker));
      fail_on_warning_ = false;
    }
    Photo photo;
    with_libvips([&] { photo = read_photo(); });
    return photo;
  }

  [[nodiscard]] std::string explain(const Failure& failure) const {
    if (dynamic_cast<const CutShort*>(&failure)) {
      return fmt::format("this {} file is cut short: {}", format_->name, failure.what());
    }
    if (const auto advice = heif_advice(failure.what()); advice && is(ImageFormat::heif)) {
      return std::string(*advice);
    }
    return fmt::format("this {} file is cut short, damaged or of an unsupported kind ({})", format_->name,
                       failure.what());
  }

  [[nodiscard]] std::string_view content() const {
    std::size_t length = 1;  // Null is no error if this becomes 0.
    const void* bytes = vips_source_map(file_.get_source(), &length);
    if (!bytes && length != 0) throw Failure("it cannot be read into memory");
    return {static_cast<const char*>(bytes), length};
  }

 private:
  [[nodiscard]] bool is(ImageFormat format) const { return format_->id == format; }

  [[nodiscard]] std::string start() const {
    // A pipe is kept in memory, so that it can be read twice as a file can.
    if (vips_source_is_mappable(file_.get_source()) == 0)
      return std::string(content().substr(0, kSignatureBytes));
    unsigned char* bytes = nullptr;
    const gint64 length = vips_source_sniff_at_most(file_.get_source(), &bytes, kSignatureBytes);
    if (length < 0) throw Failure("it cannot be read");
    return {bytes, bytes + length};
  }

  // Reads the header; pixels follow on demand.
  [[nodiscard]] VImage load() const {
    const bool strict = is(ImageFormat::jpeg) && fail_on_warning_;
    VImage image;
    vips::VOption* options = VImage::option()
                                 ->set("source", source_)
                                 ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                 ->set("fail_on", strict ? VIPS_FAIL_ON_WARNING : VIPS_FAIL_ON_TRUNCATED)
                                 ->set("out", &image);
    VImage::call(format_->loader, tiff_ ? options->set("page", tiff_->page) : options);
    return image;
  }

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

  // Nearly every JPEG file decodes without a warning, and so needs no second look.
  [[nodiscard]] std::optional<Photo> decode_if_flawless() {
    std::optional<Photo> photo;
    with_libvips([&] {
      try {
        if (!ends_in_zeros(content())) photo = read_photo();
      } catch (const vips::VError&) {
        photo.reset();
      }
    });
    header_ = VImage();
    return photo;
  }

  vips::VSource file_;
  vips::VSource source_;  // What libvips reads: the file, or a mended copy.
  const FormatFacts* format_;
  std::optional<TiffFacts> tiff_;
  bool fail_on_warning_ = true;
  VImage header_;
};

ImageFile::ImageFile(const std::string& path) : source_(std::make_unique<Source>(path)) {
  try {
    size_ = source_->read_header();
  } catch (const Failure& failure) {
    throw Failure("{}", source_->explain(failure));
  }
  if (source_->is_camera_raw()) refuse_format(kCameraRaw);
  if (pixels() > kMaxImagePixels || std::max(size_.width, size_.height) > kMaxImageSide) {
    throw Failure("{}x{} is too large; the limits are {} pixels, and {} a side", size_.width, size_.height,
                  kMaxImagePixels, kMaxImageSide);
  }
}

ImageFile::~ImageFile() = default;

std::string ImageFile::digest() const {
  const std::string_view content = source_->content();
  const auto* bytes = reinterpret_cast<const guchar*>(content.data());
  const std::unique_ptr<char, decltype(&g_free)> digits(
      g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, content.size()), g_free);
  return digits.get();
}

Photo ImageFile::decode() {
  try {
    return source_->decode();
  } catch (const Failure& failure) {
    throw Failure("{}", source_->explain(failure));
  }
}

}  // namespace haar::apps
