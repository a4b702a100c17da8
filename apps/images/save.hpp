#pragma once

#include <filesystem>

#include "apps/images/photo.hpp"

namespace haar::apps {

/// Whether the extension names a format that `save` writes: JPEG, PNG, WebP or TIFF.
bool can_save_as(const std::filesystem::path& path);

/// Writes the whole file and the folders above it, or throws and leaves what was there.
void save(const Photo& photo, const std::filesystem::path& path);

}  // namespace haar::apps
