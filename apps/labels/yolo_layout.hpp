// YOLO's layout: each image has a text file of the same name, beside it or in a twin tree named labels.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace haar::apps {

/// Whether a file is a .txt that starts with a box.
bool holds_yolo_boxes(const std::filesystem::path& file);

/// Where a tree of labels mirrors this folder of images. The tree lies beside a folder named images, or
/// within a folder of photos that has no such folder.
std::optional<std::filesystem::path> label_tree_of(const std::filesystem::path& folder);

class YoloLayout {
 public:
  /// The image's label files that exist, in the tree and then beside it.
  std::vector<std::filesystem::path> files_of(const std::filesystem::path& image);
  /// The first of those, or else the place for a new one, which is in the tree if there is one.
  std::filesystem::path place_for(const std::filesystem::path& image);

 private:
  std::vector<std::filesystem::path> places_for(const std::filesystem::path& image);

  std::map<std::filesystem::path, std::optional<std::filesystem::path>> trees_;  // By folder of images.
};

/// Of images that share a label file, those that are never read, as a.dng beside a.jpg, have no claim to it.
bool claims_shared_label_file(const std::string& image);

}  // namespace haar::apps
