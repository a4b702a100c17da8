// Reading files, and finding those that labels name.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "apps/labels/formats/annotation.hpp"
#include "apps/labels/formats/text_file.hpp"

namespace haar::apps {

/// Failures name the file.
std::string read_bytes(const std::string& path, std::size_t at_most = std::string::npos);
TextFile read_text(const std::string& path);
/// Whether a program's mark is near the start of a file.
bool has_mark(const std::filesystem::path& path, std::string_view mark);

bool is_file(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);
/// Absolute and without dots, so that the folders above it have names.
std::filesystem::path full_path(const std::filesystem::path& path);

/// The files in a folder and below it, sorted, without the hidden ones.
std::vector<std::string> files_under(const std::filesystem::path& folder);

/// The path with its last folder that has one of the `names` renamed. Nothing if it has no such folder.
std::optional<std::filesystem::path> twin_of(const std::filesystem::path& path,
                                             std::initializer_list<std::string_view> names,
                                             std::string_view twin);

/// The first of the `folders` in which a path leads somewhere. It may be written for Windows, or for the
/// place where the data lay before it was moved.
std::optional<std::string> locate(std::string written, std::span<const std::filesystem::path> folders);
/// Replaces the image's name with its path, or throws.
void locate_image(Annotation& annotation, std::span<const std::filesystem::path> folders);

}  // namespace haar::apps
