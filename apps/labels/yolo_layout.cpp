#include "apps/labels/yolo_layout.hpp"

#include <algorithm>

#include "apps/images/formats.hpp"
#include "apps/labels/files.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

// A folder named labels may as well hold photos of bottles.
bool is_folder_without_images(const fs::path& folder) {
  return is_folder(folder) &&
         std::ranges::none_of(fs::directory_iterator(folder, fs::directory_options::skip_permission_denied),
                              [](const fs::path& file) { return named_like_image(file); });
}

}  // namespace

std::optional<fs::path> label_tree_of(const fs::path& folder) {
  fs::path below;
  for (fs::path above = full_path(folder); above.has_relative_path(); above = above.parent_path()) {
    const fs::path name = above.filename();
    const fs::path twin = above.parent_path() / "labels";
    if ((name == "images" || name == "Images" || name == "JPEGImages") && is_folder(twin))
      return twin / below;
    if (is_folder_without_images(above / "labels" / below)) return above / "labels" / below;
    below = name / below;
  }
  return std::nullopt;
}

std::vector<fs::path> YoloLayout::places_for(const fs::path& image) {
  const fs::path beside = fs::path(image).replace_extension(".txt");
  const auto [tree, is_new] = trees_.try_emplace(beside.parent_path());
  if (is_new) tree->second = label_tree_of(tree->first);
  if (!tree->second) return {beside};
  return {*tree->second / beside.filename(), beside};
}

std::vector<fs::path> YoloLayout::files_of(const fs::path& image) {
  std::vector<fs::path> files = places_for(image);
  std::erase_if(files, [](const fs::path& file) { return !is_file(file); });
  return files;
}

fs::path YoloLayout::place_for(const fs::path& image) {
  const std::vector<fs::path> files = files_of(image);
  return files.empty() ? places_for(image).front() : files.front();
}

bool claims_shared_label_file(const std::string& image) try {
  identify(read_bytes(image, kSignatureBytes), image);
  return true;
} catch (const Failure&) {
  return false;
}

}  // namespace haar::apps
