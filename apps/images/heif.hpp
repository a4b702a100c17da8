// The ways in which libheif, which reads HEIC and AVIF for libvips, fails on sound files.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace haar::apps {

/// The real cause and the way out, if libheif's `message` blames a file for what the system lacks.
std::optional<std::string_view> heif_advice(std::string_view message);

/// Throws unless there is room for the decoder's threads beside its pixels. libde265 does not notice when
/// its thread fails to start, and waits for it forever.
void check_room_for_heif(std::int64_t pixels);

}  // namespace haar::apps
