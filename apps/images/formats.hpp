// Tells a photo's format from its first bytes, before any decoder sees it.
#pragma once

#include <string>
#include <string_view>

#include "apps/common/console.hpp"

namespace haar::apps {

/// A file that does not begin as a photo of any format, whether we read that format or not.
class NotAnImage : public Failure {
 public:
  using Failure::Failure;
};

/// A file whose data ends before its picture does.
class CutShort : public Failure {
 public:
  CutShort() : Failure("part of its picture is missing") {}
};

enum class ImageFormat { jpeg, png, webp, gif, tiff, heif, bmp, pnm, jpeg_2000, jpeg_xl };

struct FormatFacts {
  ImageFormat id;
  std::string_view name;
  const char* signature;         ///< A regular expression for the first bytes.
  std::string_view extensions;   ///< Each is followed by a space.
  const char* loader;            ///< libvips' operation, if libvips reads it.
  const char* module = nullptr;  ///< libvips' module that holds the loader.
  bool hardened = true;          ///< Whether libvips trusts the loader with files from strangers.
};

inline constexpr std::size_t kSignatureBytes = 1024;
inline constexpr std::string_view kCameraRaw = "camera RAW";

/// The format of a file that begins with `start`. Throws if it must not or cannot be read.
const FormatFacts& identify(const std::string& start, const std::string& path);

/// Throws the `Failure` for a photo in a format that we do not read.
[[noreturn]] void refuse_format(std::string_view name);

/// Whether the name ends as a photo's does, in a format that we read or not.
bool named_like_image(const std::string& path);

}  // namespace haar::apps
