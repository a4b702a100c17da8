#pragma once

#include <optional>
#include <string>

#include "apps/common/finder.hpp"
#include "apps/images/codecs.hpp"
#include "apps/images/file_bytes.hpp"
#include "apps/images/jpeg.hpp"

namespace haar::apps {

/// The pixels that are searched for a photo.
struct SearchedPixels {
  Photo photo;
  Size original;
  double zoom = 1;
  bool is_luma = false;  ///< If not, these are the photo's own pixels.

  static SearchedPixels all_of(const Photo& photo) {
    return {photo, {photo.picture.width, photo.picture.height}};
  }
  [[nodiscard]] std::vector<Finding> search(const Finder& finder) const {
    return finder.find(photo.picture, original, zoom);
  }
};

/// An open image whose header has been read. Errors are `Failure`s that name the cause, not the file.
class ImageFile {
 public:
  /// "-" is standard input. Refuses an image past the library's limits.
  explicit ImageFile(const std::string& path);

  [[nodiscard]] std::int64_t pixels() const { return std::int64_t{image_.size.width} * image_.size.height; }
  /// The first frame or page, upright and in 8 bits. What is fully transparent is black.
  [[nodiscard]] Photo decode() const;
  /// The same, or of a JPEG file as little as the finder needs.
  [[nodiscard]] SearchedPixels decode_for(const Finder& finder) const;
  /// The same for all files with these bytes, and for no other.
  [[nodiscard]] std::string digest() const;

 private:
  FileBytes file_;
  const FormatFacts* format_;
  std::string_view content_;
  std::optional<JpegFile> jpeg_;
  OpenImage image_;
};

}  // namespace haar::apps
