// Tells a JPEG file that is cut short from one that is slightly damaged, which libvips cannot.
#pragma once

#include <string_view>

namespace haar::apps {

inline constexpr std::string_view kJpegEndMarker = "\xFF\xD9";

/// Whether the file ends in zeros, as an unfinished download does. They decode without a warning.
bool ends_in_zeros(std::string_view file);

/// Decodes the file, and throws `CutShort` if its data ends early. With an end marker, the last twentieth of
/// the picture may be missing, since a damaged byte can do that too. Without one, nothing may be.
void check_jpeg_is_complete(std::string_view file);

}  // namespace haar::apps
