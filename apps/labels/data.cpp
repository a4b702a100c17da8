#include "apps/labels/data.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/images/image_file.hpp"
#include "apps/images/save.hpp"
#include "apps/labels/collection.hpp"
#include "apps/labels/files.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

template <class Labelled>
Labelled expect(std::optional<Labelled> labelled, const std::string& path, std::string_view kind) {
  if (!labelled) throw Failure("{}: this is not {}", path, kind);
  return *std::move(labelled);
}

// Names alone are those of YOLO's images, or else of crops.
std::vector<Annotation> read_listed(const std::string& path) {
  ImageList list = read_list(path);
  if (list.has_labels) return std::move(list.photos);
  if (auto labelled = read_yolo_images(list.photos, fs::path(path).parent_path()))
    return *std::move(labelled);
  for (Annotation& photo : list.photos) photo = annotation_of_crop(photo.image, photo.place);
  return std::move(list.photos);
}

std::vector<Annotation> read_labelled(const std::string& path, const DataOptions& options) {
  if (is_folder(path)) return read_folder(path, options.purpose, options.label_format);
  if (named_like_image(path)) return {annotation_of_crop(path)};
  const std::string extension = extension_of(path);
  if (extension == ".xml") return {expect(read_voc(path), path, "a Pascal VOC file, with an <annotation>")};
  if (extension == ".json") return expect(read_coco(path), path, "a COCO file, with images and annotations");
  if (extension == ".yaml" || extension == ".yml") {
    return expect(read_yolo_yaml(path, options.purpose), path,
                  "a YOLO data set's file, with names or a train part");
  }
  return read_listed(path);
}

// Marked copies, crops and sheets show the object, so they are no background.
bool is_our_result(const Annotation& photo) { return is_our_picture(photo.image); }

std::vector<Annotation> read_negatives(const std::string& path, Lookup lookup) {
  if (!is_folder(path) && named_like_image(path)) return {{path}};
  std::vector<Annotation> photos;
  if (is_folder(path)) {
    for (const std::string& file : files_under(path)) {
      if (named_like_image(file)) photos.push_back({file});
    }
    // A folder of nothing else is named for their sake, as for the crops of false boxes.
    if (!std::ranges::all_of(photos, is_our_result)) std::erase_if(photos, is_our_result);
    return photos;
  }
  photos = read_list(path, lookup).photos;
  for (const Annotation& photo : photos) {
    if (!photo.boxes.empty()) throw Failure("{}: a photo without the object cannot have a box", photo.place);
  }
  return photos;
}

// Background is only assumed of an image that lacks a YOLO label file.
bool lacks_label_file(const Entry& entry) {
  const Annotation& photo = entry.annotation;
  return photo.in_shares && photo.has_background && photo.label_file.empty();
}

void review_unlabelled(std::vector<Entry>& entries) {
  std::erase_if(
      entries, [](const Entry& entry) { return lacks_label_file(entry) && is_our_result(entry.annotation); });
  if (const auto count = std::ranges::count_if(entries, lacks_label_file); count > 0) {
    tell(std::format("{} of {} images have no label file, and count as background", count, entries.size()));
  }
}

struct ClassUse {
  std::size_t boxes = 0;
  std::set<std::string> numbers;
};

using Classes = std::map<std::string, ClassUse>;

std::string list_of(const Classes& classes) {
  std::vector<std::string> items;
  for (const auto& [name, use] : classes) items.push_back(std::format("{} ({})", name, use.boxes));
  return joined(items, ", ");
}

std::string name_of_class(const std::string& wanted, const Classes& classes) {
  if (classes.contains(wanted)) return wanted;
  if (classes.empty()) throw Failure("--class {}: these labels have no classes", wanted);
  const auto has_number = [&](const auto& one) { return one.second.numbers.contains(wanted); };
  if (std::ranges::count_if(classes, has_number) != 1) {
    throw Failure("--class {}: choose among the classes that have boxes: {}", wanted, list_of(classes));
  }
  return std::ranges::find_if(classes, has_number)->first;
}

void keep_classes(std::vector<Entry>& entries, const std::vector<std::string>& wanted) {
  Classes classes;
  for (const Entry& entry : entries) {
    for (const AnnotatedBox& box : entry.annotation.boxes) {
      if (box.class_name.empty()) continue;
      ClassUse& use = classes[box.class_name];
      ++use.boxes;
      use.numbers.insert(box.class_number);
    }
  }
  if (wanted.empty() && classes.size() > 1) {
    throw Failure("the labels have several classes; choose with --class among {}", list_of(classes));
  }
  if (wanted.empty()) return;
  std::set<std::string> kept = {""};
  for (const std::string& one : wanted) kept.insert(name_of_class(one, classes));
  for (Entry& entry : entries) {
    std::erase_if(entry.annotation.boxes, [&](const auto& box) { return !kept.contains(box.class_name); });
  }
}

}  // namespace

std::vector<Entry> read_vec(const std::string& path, Size likely_size) {
  const auto samples = std::make_shared<VecSamples>(parse_vec(path, read_bytes(path), likely_size));
  const auto [width, height] = samples->size;
  std::vector<Entry> entries;
  for (std::size_t at = 0; at < samples->pixels.size(); at += static_cast<std::size_t>(width) * height) {
    entries.push_back({annotation_of_crop(std::format("{}[{}]", path, entries.size())),
                       {{&samples->pixels[at], width, height}, samples}});
  }
  return entries;
}

std::vector<Entry> read_data(const DataOptions& options) {
  Collection collection(options.outputs);
  for (const std::string& path : options.data) {
    collection.protect(path);
    if (extension_of(path) == ".vec") {
      collection.add(read_vec(path, options.sample_size));
    } else {
      collection.add(path, read_labelled(path, options));
    }
  }
  for (const std::string& path : options.negatives) {
    collection.protect(path);
    collection.add(path, read_negatives(path, options.negatives_lookup));
  }
  std::vector<Entry> entries = collection.take();
  keep_classes(entries, options.classes);
  review_unlabelled(entries);
  return entries;
}

}  // namespace haar::apps
