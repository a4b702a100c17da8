#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "apps/labels/yolo_folder.hpp"

namespace haar::apps {

enum class LabelFormat : std::uint8_t { any, yolo, voc, coco, list };

/// What each label file in a folder says of its photos, so a photo may come more than once. Without any
/// labels, the images are crops.
std::vector<Annotation> read_folder(const std::filesystem::path& folder, Purpose purpose, LabelFormat format);

}  // namespace haar::apps
