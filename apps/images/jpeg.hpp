// JPEG files, by libjpeg itself. Unlike libvips, it can decode the luma alone, and can tell a file that is
// cut short from one that is slightly damaged.
#pragma once

#include <string>
#include <string_view>

#include "apps/images/photo.hpp"

namespace haar::apps {

/// Errors are `Failure`s, and `CutShort` if the data ends early. With an end marker, the last twentieth of
/// the picture may be missing, since a damaged byte can do that too. Without one, nothing may be.
class JpegFile {
 public:
  /// Reads the header. The bytes must outlive this.
  explicit JpegFile(std::string_view file);

  /// When upright, as the pixels below are.
  [[nodiscard]] Size size() const { return size_; }
  /// Such a file needs its colour profile applied, and is not decoded here.
  [[nodiscard]] bool is_cmyk() const { return is_cmyk_; }

  [[nodiscard]] Photo decode() const;
  /// Grey, at 1 to 8 eighths of the full size.
  [[nodiscard]] Photo decode_luma(int eighths) const;
  /// For another decoder: checks that the file is complete, and gives it with an end marker.
  [[nodiscard]] std::string mended() const;

 private:
  std::string_view file_;
  Size size_;
  int orientation_ = 1;
  bool is_cmyk_ = false;
};

}  // namespace haar::apps
