#include "apps/images/image_file.hpp"

#include <algorithm>
#include <cmath>

#include "apps/common/text.hpp"
#include "apps/images/heif.hpp"

namespace haar::apps {
namespace {

// Runs `work`, and puts a decoder's complaint into words for the user.
template <class Work>
auto explaining(const FormatFacts& format, Work work) try {
  return work();
} catch (const CutShort& failure) {
  throw Failure("this {} file is cut short: {}", format.name, failure.what());
} catch (const Failure& failure) {
  if (const auto advice = heif_advice(failure.what()); advice && format.id == ImageFormat::heif)
    throw Failure("{}", *advice);
  throw Failure("this {} file is cut short, damaged or of an unsupported kind ({})", format.name,
                failure.what());
}

}  // namespace

ImageFile::ImageFile(const std::string& path)
    : file_(path), format_(&identify(file_.start(kSignatureBytes), path)), content_(file_.all()) {
  if (format_->id == ImageFormat::jpeg) {
    jpeg_ = explaining(*format_, [&] { return JpegFile(content_); });
    image_.size = jpeg_->size();
  } else if (codecs().can_read(*format_)) {
    image_ = explaining(*format_, [&] { return codecs().open(*format_, content_); });
  } else {
    throw Failure("this system's libvips has no {} loader; export the photo as JPEG or PNG", format_->name);
  }
  if (image_.is_camera_raw) refuse_format(kCameraRaw);
  if (const auto [width, height] = image_.size;
      pixels() > kMaxImagePixels || std::max(width, height) > kMaxImageSide) {
    throw Failure("{}x{} is too large; the limits are {} pixels, and {} a side", width, height,
                  kMaxImagePixels, kMaxImageSide);
  }
}

std::string ImageFile::digest() const { return digest_of(content_); }

Photo ImageFile::decode() const {
  return explaining(*format_, [&] {
    if (!jpeg_) return image_.decode();
    return jpeg_->is_cmyk() ? codecs().open(*format_, jpeg_->mended()).decode() : jpeg_->decode();
  });
}

SearchedPixels ImageFile::decode_for(const Finder& finder) const {
  if (!jpeg_ || jpeg_->is_cmyk() || finder.needs_opencv_pixels()) return SearchedPixels::all_of(decode());
  const auto eighths = static_cast<int>(std::ceil(8 * finder.least_zoom(image_.size)));
  return {explaining(*format_, [&] { return jpeg_->decode_luma(eighths); }), image_.size, eighths / 8.0,
          true};
}

}  // namespace haar::apps
