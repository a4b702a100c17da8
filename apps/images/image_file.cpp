#include "apps/images/image_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vips/vips8>

#include "apps/common/text.hpp"
#include "apps/images/bmp.hpp"
#include "apps/images/libvips.hpp"

namespace haar::apps {
namespace {

using vips::VImage;

struct ImageFormat {
  std::string_view name;
  const char* loader;
};

constexpr ImageFormat kBmp = {"BMP", nullptr};
constexpr ImageFormat kTiff = {"TIFF", "tiffload_source"};
// The only libvips loaders that see a file. Its others (PDF, SVG, ...) are not for files from strangers.
constexpr std::array<ImageFormat, 8> kVipsFormats = {{{"JPEG", "jpegload_source"},
                                                      {"PNG", "pngload_source"},
                                                      {"WebP", "webpload_source"},
                                                      {"GIF", "gifload_source"},
                                                      kTiff,
                                                      {"PNM", "ppmload_source"},
                                                      {"JPEG 2000", "jp2kload_source"},
                                                      {"HEIC or AVIF", "heifload_source"}}};

bool has_extension(const std::string& path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, extension_of(path)) > 0;
}

bool named_like_video(const std::string& path) {
  return has_extension(path, {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".ts", ".mts",
                              ".wmv", ".flv", ".ogv", ".3gp"});
}

vips::VSource open_source(const std::string& path) {
  // By descriptor, as libvips reads options out of a name like b.jpg[1].
  const int file = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw Failure("{}", system_cause());
  VipsSource* source = vips_source_new_from_descriptor(file);
  close(file);
  if (!source) throw Failure("it cannot be read");
  return {source};
}

bool recognises(const ImageFormat& format, const vips::VSource& source) {
  const GType type = vips_type_find("VipsOperation", format.loader);
  if (type == 0) return false;  // This libvips lacks the loader.
  const auto* loader = static_cast<const VipsForeignLoadClass*>(g_type_class_ref(type));
  return loader->is_a_source(source.get_source()) != 0;
}

VImage to_8_bits(const VImage& image) {
  constexpr const char* kPnmWhite = "ppm-max-value";
  if (image.format() != VIPS_FORMAT_UCHAR && image.format() != VIPS_FORMAT_USHORT) {
    return image.scale();  // Floats and wide integers have no agreed white.
  }
  if (image.get_typeof(kPnmWhite) != 0) {
    const double white = image.get_double(kPnmWhite);
    if (white > 1 && white != 255)
      return image.linear(255 / white, 0.5, VImage::option()->set("uchar", true));
  }
  return image.format() == VIPS_FORMAT_UCHAR ? image : image.msb();
}

// Gives the same image back if it is upright 8-bit grey or RGB already.
VImage normalised(VImage image) {
  const VipsInterpretation space = image.interpretation();
  if (space == VIPS_INTERPRETATION_CMYK || space == VIPS_INTERPRETATION_LAB ||
      space == VIPS_INTERPRETATION_LABS || space == VIPS_INTERPRETATION_LABQ) {
    image = image.colourspace(VIPS_INTERPRETATION_sRGB).copy();
    image.remove(VIPS_META_ICC_NAME);
  }
  const int bands = image.bands() < 3 ? 1 : 3;
  if (image.bands() > bands) image = image.extract_band(0, VImage::option()->set("n", bands));
  image = to_8_bits(image);
  return vips_image_get_orientation(image.get_image()) == 1 ? image : image.autorot();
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

Photo photo_of(const VImage& header) {
  const auto image = std::make_shared<VImage>(normalised(read_pixels(header)).copy_memory());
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
  explicit Source(const std::string& path) : source_(open_source(path)) {
    // A pipe is kept in memory, so that it can be read twice as a file can.
    const bool empty_pipe = vips_source_is_mappable(source_.get_source()) == 0 && content().empty();
    unsigned char* start = nullptr;
    const gint64 length = empty_pipe ? 0 : vips_source_sniff_at_most(source_.get_source(), &start, 8);
    if (length < 0) throw Failure("it cannot be read");
    if (length == 0) throw NotAnImage("the file is empty");
    format_ = format_of(std::string(start, start + length));
    if (format_) return;
    if (named_like_video(path)) throw NotAnImage("this is a video; open it with haarcam");
    throw NotAnImage("not a JPEG, PNG, WebP, TIFF, GIF, HEIC, AVIF, PNM, JPEG 2000 or BMP image");
  }

  [[nodiscard]] Size read_header() {
    if (format_ == &kBmp) return bmp_size(content());
    with_libvips([&] { header_ = load(); });
    return {header_.width(), header_.height()};
  }

  [[nodiscard]] Photo decode() {
    if (format_ == &kBmp) return decode_bmp(content());
    Photo photo;
    // A loader reads once, so a second run needs a new one.
    with_libvips([&] { photo = photo_of(header_.is_null() ? load() : std::exchange(header_, VImage())); });
    return photo;
  }

  [[nodiscard]] std::string explain(const Failure& failure) const {
    return fmt::format("this {} file is cut short, damaged or of an unsupported kind ({})", format_->name,
                       failure.what());
  }

  [[nodiscard]] std::string_view content() const {
    std::size_t length = 1;  // Null is no error if this becomes 0.
    const void* bytes = vips_source_map(source_.get_source(), &length);
    if (!bytes && length != 0) throw Failure("it cannot be read into memory");
    return {static_cast<const char*>(bytes), length};
  }

 private:
  [[nodiscard]] const ImageFormat* format_of(std::string_view start) const {
    if (start.starts_with("BM")) return &kBmp;
    // libvips knows a TIFF file by its directory, which a file that is cut short has often lost.
    if (start.starts_with("II*") || start.starts_with(std::string_view("MM\0*", 4))) return &kTiff;
    if (start.ends_with("ftyp")) load_heif_module();
    const ImageFormat* found = nullptr;
    with_libvips([&] {
      const auto* format = std::ranges::find_if(
          kVipsFormats, [&](const ImageFormat& candidate) { return recognises(candidate, source_); });
      if (format != kVipsFormats.end()) found = format;
    });
    return found;
  }

  // Reads the header; pixels follow on demand.
  [[nodiscard]] VImage load() const {
    VImage image;
    VImage::call(format_->loader, VImage::option()
                                      ->set("source", source_)
                                      ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                      ->set("fail_on", VIPS_FAIL_ON_TRUNCATED)
                                      ->set("out", &image));
    return image;
  }

  vips::VSource source_;
  const ImageFormat* format_ = nullptr;
  VImage header_;
};

bool named_like_image(const std::string& path) {
  // macOS keeps the attributes of a.jpg in ._a.jpg.
  return !std::filesystem::path(path).filename().string().starts_with("._") &&
         has_extension(path, {".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".gif", ".heic", ".heif",
                              ".avif", ".pbm", ".pgm", ".ppm", ".pnm", ".jp2", ".j2k", ".bmp"});
}

ImageFile::ImageFile(const std::string& path) : source_(std::make_unique<Source>(path)) {
  try {
    size_ = source_->read_header();
  } catch (const Failure& failure) {
    throw NotAnImage("{}", source_->explain(failure));
  }
  if (pixels() > kMaxImagePixels || std::max(size_.width, size_.height) > kMaxImageSide) {
    throw Failure("{}x{} is too large; the limits are {} pixels, and {} a side", size_.width, size_.height,
                  kMaxImagePixels, kMaxImageSide);
  }
}

ImageFile::~ImageFile() = default;

std::string ImageFile::digest() const {
  const std::string_view content = source_->content();
  const std::unique_ptr<char, decltype(&g_free)> digits(
      g_compute_checksum_for_string(G_CHECKSUM_SHA256, content.data(), std::ssize(content)), g_free);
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
