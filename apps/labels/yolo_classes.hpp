#pragma once

#include <filesystem>
#include <optional>

#include "apps/labels/formats/formats.hpp"

namespace haar::apps {

struct ClassesFile {
  std::filesystem::path path;
  YoloSchema schema;
};

/// The data.yaml, classes.txt or the like that names the classes of the YOLO labels in a folder.
std::optional<ClassesFile> classes_near(std::filesystem::path folder);

}  // namespace haar::apps
