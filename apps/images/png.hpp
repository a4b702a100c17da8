// The chunks of a PNG file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace haar::apps {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";
inline constexpr std::size_t kPngCrcBytes = 4;

/// If the EXIF chunk follows the pixels, where libvips does not look: a copy that has it before them.
std::optional<std::string> with_exif_before_pixels(std::string_view file);

/// Adds an XMP packet as plain text. libvips would compress it.
void add_png_xmp(std::string& file, std::string_view packet);

/// Corrects the CRC of the chunk in which the byte at `offset` has been changed.
void renew_png_crc(std::string& file, std::size_t offset);

}  // namespace haar::apps
