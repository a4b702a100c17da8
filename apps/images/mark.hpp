// The mark by which we know the pictures that we wrote: an XMP packet with the digest of the picture's
// source, and a checksum of the file. Editors keep XMP, so the checksum is what makes an edited picture the
// user's.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace haar::apps {

/// The XMP packet to encode a picture with. `source` is in hexadecimal, or empty.
std::string unsealed_mark(std::string_view source);

/// Fills in the checksum of a file that holds that packet.
std::string sealed(std::string file);

/// The source in the mark, if the file is a picture that we wrote and that has not changed since.
std::optional<std::string> source_of(const std::filesystem::path& path);

}  // namespace haar::apps
