// Reads YOLO's labels. An image comes once for each of its label files, or once if it has none.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "apps/labels/formats/annotation.hpp"

namespace haar::apps {

/// It decides which part of a divided data set is read.
enum class Purpose : std::uint8_t { training, scoring };

/// For a folder with labels of another format: only the images that have YOLO labels too.
std::optional<std::vector<Annotation>> read_stray_yolo_labels(const std::filesystem::path& folder,
                                                              const std::vector<std::string>& files);

/// Labels images that lie in or near `folder`. Nothing if none of them has a label file.
std::optional<std::vector<Annotation>> read_yolo_images(std::vector<Annotation> images,
                                                        const std::filesystem::path& folder);
/// The same for all the `files` under a folder, where a label file without its image is an error.
std::optional<std::vector<Annotation>> read_yolo_folder(const std::filesystem::path& folder,
                                                        const std::vector<std::string>& files);
/// Nothing for YAML of another kind.
std::optional<std::vector<Annotation>> read_yolo_yaml(const std::string& path, Purpose purpose);

}  // namespace haar::apps
