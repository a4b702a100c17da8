// What libvips does for us. Loading its hundred libraries takes longer than decoding a photo, so this is a
// library of its own, which a run that only searches JPEG files never loads.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "apps/common/turned_box.hpp"
#include "apps/images/formats.hpp"
#include "apps/images/photo.hpp"

namespace haar::apps {

/// An image whose header has been read.
struct OpenImage {
  Size size;
  bool is_camera_raw = false;
  std::function<Photo()> decode;
};

/// Each throws `Failure`, and any number of threads may call them.
struct Codecs {
  bool (*can_read)(const FormatFacts& format);
  /// The file's bytes must outlive the result.
  OpenImage (*open)(const FormatFacts& format, std::string_view file);
  /// `saver` is libvips' name for a format, with its options. The XMP packet may be empty.
  std::string (*encode)(const Photo& photo, const char* saver, std::string_view xmp);
  /// What the box holds, upright. Beyond the photo it is black.
  Photo (*cut_out)(const Photo& photo, const TurnedBox& box);
  Photo (*resize)(const Photo& photo, double zoom);
  /// A line of UTF-8 as a grey picture, white on black, in a font of so many pixels.
  Photo (*letter)(const std::string& text, int font_size);
};

/// Call it before any thread starts. Each operation will use `threads` threads.
void prepare_codecs(int threads);

/// Loads them at the first call.
const Codecs& codecs();

}  // namespace haar::apps
