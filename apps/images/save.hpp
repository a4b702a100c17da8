#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "apps/images/photo.hpp"

namespace haar::apps {

/// Whether the extension names a format that `save` writes: JPEG, PNG, WebP or TIFF.
bool can_save_as(const std::filesystem::path& path);

/// Whether we wrote the file, and it has not changed since.
bool is_our_picture(const std::filesystem::path& path);

/// The file that `path`'s extension asks for, with the mark that tells `source`.
std::string encode(const Photo& photo, const std::filesystem::path& path, std::string_view source);

/// Throws unless `check_replaceable` lets a picture be saved there.
void check_picture_replaceable(const std::filesystem::path& path, bool force);

/// Makes that check, and writes the whole file and the folders above it; or throws and leaves what was there.
void save(const Photo& photo, const std::filesystem::path& path, bool force = false,
          std::string_view source = {});

}  // namespace haar::apps
