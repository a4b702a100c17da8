#include "apps/labels/folder.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <iterator>
#include <set>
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

Photos from_yaml(const fs::path& folder, const Files& files, Purpose purpose) {
  Files yamls = directly_in(folder, with_extension(files, {".yaml", ".yml"}));
  std::erase_if(yamls, [](const std::string& file) { return !parse_yolo_yaml(read_text(file)); });
  if (yamls.size() > 1) throw Failure("name one of these label files: {}", joined(yamls, ", "));
  return yamls.empty() ? std::nullopt : read_yolo_yaml(yamls.front(), purpose);
}

void append(Photos more, std::vector<Annotation>& photos) {
  if (more) std::ranges::move(*more, std::back_inserter(photos));
}

std::vector<Annotation> from_voc(const Files& files) {
  std::vector<Annotation> photos;
  for (const std::string& file : with_extension(files, {".xml"})) {
    if (std::optional<Annotation> photo = read_voc(file)) photos.push_back(*std::move(photo));
  }
  return photos;
}

// COCO's own data set has these beside the file with all of its boxes.
bool is_beside_instances(const fs::path& file) {
  const std::string name = file.filename();
  return std::ranges::any_of(std::array<std::string_view, 2>{"captions_", "person_keypoints_"},
                             [&](auto kind) {
                               return name.starts_with(kind) &&
                                      is_file(file.parent_path() / ("instances_" + name.substr(kind.size())));
                             });
}

std::vector<Annotation> from_coco(const Files& files) {
  std::vector<Annotation> photos;
  for (const std::string& file : with_extension(files, {".json"})) {
    if (!is_beside_instances(file)) append(read_coco(file), photos);
  }
  return photos;
}

std::vector<Annotation> from_lists(const fs::path& folder, const Files& files) {
  std::vector<Annotation> photos;
  for (const std::string& file :
       directly_in(folder, with_extension(files, {".txt", ".dat", ".lst", ".info"}))) {
    if (starts_like_labelled_list(read_text(file))) append(read_list(file).photos, photos);
  }
  return photos;
}

// Labels of another format must not bring in the data set's other parts.
void keep_to_part(const std::vector<Annotation>& part, std::vector<Annotation>& photos) {
  std::set<std::string> in_part;
  for (const Annotation& photo : part) in_part.insert(full_path(photo.image));
  std::erase_if(photos, [&](const Annotation& photo) { return !in_part.contains(full_path(photo.image)); });
}

// Nothing but the name images ties a folder to the labels beside it, which could be those of any other.
void refuse_labels_next_door(const fs::path& folder, const Files& files) {
  const fs::path labels = (folder / ".." / "labels").lexically_normal();
  if (!is_folder(labels) || is_folder(labels / ".." / "images")) return;
  for (const std::string& file : files) {
    if (named_like_image(file) &&
        is_file((labels / fs::path(file).lexically_relative(folder)).replace_extension(".txt"))) {
      throw Failure("{0}: its labels seem to be in {1}; move that folder into {0}, or rename {0} to images",
                    folder.string(), labels.string());
    }
  }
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
  refuse_labels_next_door(folder, files);
}

}  // namespace

std::vector<Annotation> read_folder(const fs::path& folder, Purpose purpose, LabelFormat format) {
  const Files files = files_under(folder);
  const auto wants = [&](LabelFormat one) { return format == one || format == LabelFormat::any; };
  std::vector<Annotation> photos;
  Photos part = wants(LabelFormat::yolo) ? from_yaml(folder, files, purpose) : std::nullopt;
  // Once the folder has labels, a file that another format cannot read is most likely something else.
  const auto add = [&](LabelFormat one, const auto& read) {
    try {
      if (wants(one)) append(read(), photos);
    } catch (const Failure& failure) {
      if (!part && photos.empty()) throw;
      tell(std::format("reading the other labels only, because of {}", failure.what()));
    }
  };
  add(LabelFormat::voc, [&] { return from_voc(files); });
  add(LabelFormat::coco, [&] { return from_coco(files); });
  add(LabelFormat::list, [&] { return from_lists(folder, files); });
  if (part) {
    keep_to_part(*part, photos);
    append(std::move(part), photos);
  } else if (wants(LabelFormat::yolo)) {
    append(photos.empty() ? read_yolo_folder(folder, files) : read_stray_yolo_labels(folder, files), photos);
  }
  if (!photos.empty()) return photos;
  if (format != LabelFormat::any)
    throw Failure("{}: it has no labels of that --label-format", folder.string());

  refuse_unread_labels(folder, files);
  std::vector<Annotation> crops;
  for (const std::string& file : files) {
    if (named_like_image(file)) crops.push_back(annotation_of_crop(file));
  }
  return crops;
}

}  // namespace haar::apps
