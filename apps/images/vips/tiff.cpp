#include "apps/images/vips/tiff.hpp"

#include <tiffio.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <memory>

namespace haar::apps {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

VipsSource* source_in(thandle_t handle) { return static_cast<VipsSource*>(handle); }

// libvips has libtiff write its errors to the log that `VError` reads.
Tiff open_tiff(const vips::VSource& source) {
  if (vips_source_rewind(source.get_source()) != 0) throw vips::VError();
  Tiff tiff(
      TIFFClientOpen(
          "", "rm", source.get_source(),
          [](thandle_t from, void* bytes, tmsize_t count) -> tmsize_t {
            return vips_source_read(source_in(from), bytes, count);
          },
          [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; },
          [](thandle_t from, toff_t offset, int whence) -> toff_t {
            return vips_source_seek(source_in(from), offset, whence);
          },
          [](thandle_t) { return 0; },
          [](thandle_t from) -> toff_t { return vips_source_length(source_in(from)); }, nullptr, nullptr),
      TIFFClose);
  if (!tiff) throw vips::VError();
  return tiff;
}

template <class Value>
Value field(const Tiff& tiff, std::uint32_t tag) {
  Value value = {};
  TIFFGetFieldDefaulted(tiff.get(), tag, &value);
  return value;
}

// The first number of a tag that has a count; 0 if it has none.
template <class Value>
Value first_of(const Tiff& tiff, std::uint32_t tag) {
  std::uint16_t count = 0;
  Value* values = nullptr;
  return TIFFGetField(tiff.get(), tag, &count, &values) != 0 && count > 0 ? values[0] : 0;
}

bool is_thumbnail(const Tiff& tiff) {
  return (field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
}

// A camera puts its sensor's data first, or below a thumbnail.
bool is_camera_raw(const Tiff& tiff) {
  return field<const std::uint8_t*>(tiff, TIFFTAG_DNGVERSION) != nullptr ||
         field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_CFA ||
         (is_thumbnail(tiff) && first_of<std::uint64_t>(tiff, TIFFTAG_SUBIFD) != 0);
}

bool is_subsampled(const Tiff& tiff) {
  if (field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_YCBCR ||
      field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    return false;
  }
  std::uint16_t across = 1;
  std::uint16_t down = 1;
  TIFFGetFieldDefaulted(tiff.get(), TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
  return across * down != 1;
}

Size size_of(const Tiff& tiff) {
  const auto side = [&](std::uint32_t tag) {
    return static_cast<int>(std::min<std::uint32_t>(field<std::uint32_t>(tiff, tag), INT_MAX));
  };
  return {side(TIFFTAG_IMAGEWIDTH), side(TIFFTAG_IMAGELENGTH)};
}

}  // namespace

TiffFacts survey_tiff(const vips::VSource& source) {
  const Tiff tiff = open_tiff(source);
  if (is_camera_raw(tiff)) return {.is_camera_raw = true};
  while (is_thumbnail(tiff) && TIFFLastDirectory(tiff.get()) == 0) {
    if (TIFFReadDirectory(tiff.get()) == 0) throw vips::VError();
  }
  // What is left of a pyramid has reduced pages only, the largest first.
  if (is_thumbnail(tiff) && TIFFSetDirectory(tiff.get(), 0) == 0) throw vips::VError();
  return {.page = static_cast<int>(TIFFCurrentDirectory(tiff.get())),
          .size = size_of(tiff),
          .has_alpha = first_of<std::uint16_t>(tiff, TIFFTAG_EXTRASAMPLES) != EXTRASAMPLE_UNSPECIFIED,
          .is_subsampled = is_subsampled(tiff)};
}

vips::VImage read_subsampled_tiff(const vips::VSource& source, int page) {
  const Tiff tiff = open_tiff(source);
  if (TIFFSetDirectory(tiff.get(), page) == 0) throw vips::VError();
  const auto [width, height] = size_of(tiff);
  vips::VImage image = vips::VImage::new_memory();
  vips_image_init_fields(image.get_image(), width, height, 4, VIPS_FORMAT_UCHAR, VIPS_CODING_NONE,
                         VIPS_INTERPRETATION_sRGB, 1, 1);
  if (vips_image_write_prepare(image.get_image()) != 0) throw vips::VError();
  // Asked for the file's own orientation, libtiff leaves the turning to us. It can only flip.
  const int orientation = field<std::uint16_t>(tiff, TIFFTAG_ORIENTATION);
  image.set(VIPS_META_ORIENTATION, orientation);
  auto* pixels = reinterpret_cast<std::uint32_t*>(VIPS_IMAGE_ADDR(image.get_image(), 0, 0));
  if (TIFFReadRGBAImageOriented(tiff.get(), width, height, pixels, orientation, 1) == 0) throw vips::VError();
  std::uint32_t length = 0;
  const void* profile = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &length, &profile) != 0) {
    vips_image_set_blob_copy(image.get_image(), VIPS_META_ICC_NAME, profile, length);
  }
  return image;
}

}  // namespace haar::apps
