#pragma once

#include <haardetect/geometry.hpp>
#include <memory>
#include <string>

#include "apps/images/formats.hpp"
#include "apps/images/photo.hpp"

namespace haar::apps {

/// An open image whose header has been read. Errors are `Failure`s that name the cause, not the file.
class ImageFile {
 public:
  /// "-" is standard input. Refuses an image past the library's limits.
  explicit ImageFile(const std::string& path);
  ~ImageFile();

  [[nodiscard]] std::int64_t pixels() const { return std::int64_t{size_.width} * size_.height; }
  /// The first frame or page, upright and in 8 bits. What is fully transparent is black.
  [[nodiscard]] Photo decode();
  /// The same for all files with these bytes, and for no other.
  [[nodiscard]] std::string digest() const;

 private:
  class Source;
  std::unique_ptr<Source> source_;
  Size size_;
};

}  // namespace haar::apps
