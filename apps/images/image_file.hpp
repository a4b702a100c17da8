#pragma once

#include <haardetect/geometry.hpp>
#include <memory>
#include <string>

#include "apps/common/console.hpp"
#include "apps/images/photo.hpp"

namespace haar::apps {

/// A file that does not begin as an image of a supported format.
class NotAnImage : public Failure {
 public:
  using Failure::Failure;
};

/// Whether the name ends as an image's does. Only the content decides how a file is read.
bool named_like_image(const std::string& path);

/// An open image whose header has been read. Errors are `Failure`s that name the cause, not the file.
class ImageFile {
 public:
  /// "-" is standard input. Refuses an image past the library's limits.
  explicit ImageFile(const std::string& path);
  ~ImageFile();

  [[nodiscard]] std::int64_t pixels() const { return std::int64_t{size_.width} * size_.height; }
  /// The first frame or page, upright, in 8 bits and without alpha.
  [[nodiscard]] Photo decode();
  /// The same for all files with these bytes, and for no other.
  [[nodiscard]] std::string digest() const;

 private:
  class Source;
  std::unique_ptr<Source> source_;
  Size size_;
};

}  // namespace haar::apps
