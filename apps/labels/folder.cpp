#include "apps/labels/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/images/image_file.hpp"
#include "apps/labels/files.hpp"
#include "apps/labels/label_files.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

using Files = std::vector<std::string>;
using Photos = std::optional<std::vector<Annotation>>;

Files with_extension(const Files& files, std::initializer_list<std::string_view> extensions) {
  Files chosen;
  std::ranges::copy_if(files, std::back_inserter(chosen), [&](const std::string& file) {
    return std::ranges::count(extensions, extension_of(file)) > 0;
  });
  return chosen;
}

Files directly_in(const fs::path& folder, Files files) {
  const std::size_t start = (folder / "").native().size();
  std::erase_if(files, [&](const std::string& file) { return file.find('/', start) != std::string::npos; });
  return files;
}

// Nothing if there is none. Which of several is meant is for the user to say.
std::optional<std::string> the_only(const Files& files) {
  if (files.size() > 1) throw Failure("name one of these label files: {}", fmt::join(files, ", "));
  return files.empty() ? std::nullopt : std::optional(files.front());
}

Photos from_yaml(const fs::path& folder, const Files& files, Purpose purpose) {
  Files yamls = directly_in(folder, with_extension(files, {".yaml", ".yml"}));
  std::erase_if(yamls, [](const std::string& file) { return !parse_yolo_yaml(read_text(file)); });
  const std::optional<std::string> yaml = the_only(yamls);
  return yaml ? read_yolo_yaml(*yaml, purpose) : std::nullopt;
}

Photos from_voc(const Files& files) {
  std::vector<Annotation> photos;
  for (const std::string& file : with_extension(files, {".xml"})) {
    if (std::optional<Annotation> photo = read_voc(file)) photos.push_back(*std::move(photo));
  }
  return photos.empty() ? Photos() : std::move(photos);
}

Photos from_coco(const Files& files) {
  std::vector<Annotation> photos;
  for (const std::string& file : with_extension(files, {".json"})) {
    if (Photos more = read_coco(file)) std::ranges::move(*more, std::back_inserter(photos));
  }
  return photos.empty() ? Photos() : std::move(photos);
}

Photos from_list(const fs::path& folder, const Files& files) {
  Files lists = directly_in(folder, with_extension(files, {".txt", ".dat", ".lst", ".info"}));
  std::erase_if(lists, [](const std::string& file) { return !starts_like_labelled_list(read_text(file)); });
  const std::optional<std::string> list = the_only(lists);
  return list ? Photos(read_list(*list).photos) : std::nullopt;
}

// Whole photos must not pass for crops because their labels went unread.
void refuse_unread_labels(const fs::path& folder, const Files& files) {
  for (const std::string& file : with_extension(files, {".json", ".xml", ".csv", ".tsv"})) {
    if (extension_of(file) == ".xml" && has_mark(file, "<opencv_storage>")) continue;
    throw Failure(
        "{}: these are not YOLO, Pascal VOC or COCO labels; convert them, or move the file away if "
        "the images are crops",
        file);
  }
  const auto labels = twin_of(folder, {"JPEGImages", "images"}, "Annotations");
  for (const auto& twin : {labels, twin_of(folder, {"JPEGImages", "images"}, "annotations")}) {
    if (twin && is_folder(*twin)) {
      throw Failure("{}: its labels seem to be in {}; name that folder", folder.string(), twin->string());
    }
  }
}

}  // namespace

std::vector<Annotation> read_folder(const fs::path& folder, Purpose purpose) {
  const Files files = files_under(folder);
  Photos photos = from_yaml(folder, files, purpose);
  if (!photos) photos = from_voc(files);
  if (!photos) photos = from_coco(files);
  if (!photos) photos = from_list(folder, files);
  if (!photos) photos = read_yolo_folder(folder, files);
  if (photos) return *std::move(photos);

  refuse_unread_labels(folder, files);
  std::vector<Annotation> crops;
  for (const std::string& file : files) {
    if (named_like_image(file)) crops.push_back(annotation_of_crop(file));
  }
  return crops;
}

}  // namespace haar::apps
