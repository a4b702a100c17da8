#include "apps/labels/yolo_layout.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "apps/common/text.hpp"
#include "apps/images/formats.hpp"
#include "apps/labels/files.hpp"
#include "apps/labels/formats/formats.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

constexpr std::array kImageFolders{"images", "Images", "JPEGImages"};

// A folder named labels may as well hold photos of bottles, or addresses.
bool holds_only_labels(const fs::path& folder) {
  if (!is_folder(folder)) return false;
  const std::vector<fs::path> files(
      fs::directory_iterator(folder, fs::directory_options::skip_permission_denied), {});
  return std::ranges::none_of(files, named_like_image) &&
         std::ranges::any_of(files, [](const fs::path& file) {
           return file.filename() == "classes.txt" || holds_yolo_boxes(file);
         });
}

}  // namespace

bool holds_yolo_boxes(const fs::path& file) try {
  constexpr std::uintmax_t kMostBytes = 1 << 24;
  if (extension_of(file) != ".txt" || !is_file(file) || fs::file_size(file) > kMostBytes) return false;
  const TextFile text = read_text(file);
  const std::vector<Line> lines = text.lines();
  return !lines.empty() && is_like_yolo_box(lines.front());
} catch (const Failure&) {
  return false;
}

std::optional<fs::path> label_tree_of(const fs::path& folder) {
  fs::path below;
  for (fs::path above = full_path(folder); above.has_relative_path(); above = above.parent_path()) {
    const fs::path name = above.filename();
    const fs::path twin = above.parent_path() / "labels";
    if (std::ranges::count(kImageFolders, name.native()) > 0 && is_folder(twin)) return twin / below;
    const auto is_here = [&](const char* images) { return is_folder(above / images); };
    if (holds_only_labels(above / "labels" / below) && std::ranges::none_of(kImageFolders, is_here))
      return above / "labels" / below;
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
  const std::vector<fs::path> places = places_for(image);
  const auto present = std::ranges::find_if(places, is_file);
  return present == places.end() ? places.front() : *present;
}

bool claims_shared_label_file(const std::string& image) try {
  identify(read_bytes(image, kSignatureBytes), image);
  return true;
} catch (const Failure&) {
  return false;
}

}  // namespace haar::apps
