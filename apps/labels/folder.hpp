#pragma once

#include <filesystem>
#include <vector>

#include "apps/labels/yolo_folder.hpp"

namespace haar::apps {

/// The photos of a folder, by whichever kind of labels it holds. Without any, its images are crops.
std::vector<Annotation> read_folder(const std::filesystem::path& folder, Purpose purpose);

}  // namespace haar::apps
