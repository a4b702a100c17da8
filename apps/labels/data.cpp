#include "apps/labels/data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/common/input_files.hpp"
#include "apps/common/text.hpp"
#include "apps/images/image_file.hpp"
#include "apps/images/mark.hpp"
#include "apps/labels/files.hpp"
#include "apps/labels/folder.hpp"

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

std::vector<Annotation> read_labelled(const std::string& path, Purpose purpose) {
  if (is_folder(path)) return read_folder(path, purpose);
  if (named_like_image(path)) return {annotation_of_crop(path)};
  const std::string extension = extension_of(path);
  if (extension == ".xml") return {expect(read_voc(path), path, "a Pascal VOC file, with an <annotation>")};
  if (extension == ".json") return expect(read_coco(path), path, "a COCO file, with images and annotations");
  if (extension == ".yaml" || extension == ".yml") {
    return expect(read_yolo_yaml(path, purpose), path, "a YOLO data set's file, with names or a train part");
  }
  return read_listed(path);
}

std::vector<Annotation> read_negatives(const std::string& path, Lookup lookup) {
  if (!is_folder(path) && named_like_image(path)) return {{path}};
  std::vector<Annotation> photos;
  if (is_folder(path)) {
    for (const std::string& file : files_under(path)) {
      if (named_like_image(file)) photos.push_back({file});
    }
    return photos;
  }
  photos = read_list(path, lookup).photos;
  for (const Annotation& photo : photos) {
    if (!photo.boxes.empty()) throw Failure("{}: a photo without the object cannot have a box", photo.place);
  }
  return photos;
}

// A photo that is named twice must not be background in one place and hold an object in the other.
class Collection {
 public:
  explicit Collection(const std::vector<std::string>& outputs) {
    std::ranges::copy_if(outputs, std::back_inserter(outputs_), is_file);
  }

  // Before it is read, so that a file that cannot be read is protected too.
  void protect(const std::string& input) {
    inputs_.add(input);
    refuse_outputs();
  }

  void add(const std::string& source, std::vector<Annotation> photos) {
    if (photos.empty()) throw Failure("{}: there is no image in it", source);
    const std::size_t directness = is_folder(source) ? full_path(source).native().size() : std::string::npos;
    for (Annotation& photo : photos) {
      const std::string path = full_path(photo.image);
      // The sheet of an earlier run may lie in a folder of photos.
      if (is_earlier_output(path) && is_folder(source)) continue;
      inputs_.add(photo.image);
      inputs_.add(photo.label_file);
      const auto [known, is_new] = known_.try_emplace(path, Known{entries_.size(), directness});
      if (is_new) {
        entries_.push_back({std::move(photo)});
      } else {
        merge(entries_[known->second.index].annotation, std::move(photo),
              directness > known->second.directness);
      }
    }
    refuse_outputs();
  }
  void add(std::vector<Entry> samples) { std::ranges::move(samples, std::back_inserter(entries_)); }

  std::vector<Entry> take() { return std::move(entries_); }

 private:
  struct Known {
    std::size_t index;
    std::size_t
        directness;  ///< A file names a photo more directly than a folder, and a folder than its parent.
  };

  void refuse_outputs() const {
    for (const std::string& output : outputs_) inputs_.refuse(output);
  }

  [[nodiscard]] bool is_earlier_output(const std::string& path) const {
    std::error_code no_such_file;
    return std::ranges::any_of(
               outputs_, [&](const auto& output) { return fs::equivalent(path, output, no_such_file); }) &&
           source_of(path);
  }

  static void merge(Annotation& known, Annotation photo, bool is_more_direct) {
    // As for a folder of negatives that lies among the crops.
    const bool was_no_crop = !known.has_background && is_more_direct;
    if (photo.boxes.empty() && !was_no_crop) return;
    if (known.boxes.empty() || was_no_crop) {
      known = std::move(photo);
    } else if (known.in_shares == photo.in_shares && known.frame == photo.frame) {
      std::ranges::move(photo.boxes, std::back_inserter(known.boxes));
    } else {
      throw Failure("{} is labelled twice, in different formats; name only one of them", known.image);
    }
  }

  std::vector<std::string> outputs_;
  InputFiles inputs_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, Known> known_;
};

struct ClassUse {
  std::size_t boxes = 0;
  std::set<std::string> numbers;
};

using Classes = std::map<std::string, ClassUse>;

std::string list_of(const Classes& classes) {
  std::vector<std::string> items;
  for (const auto& [name, use] : classes) items.push_back(fmt::format("{} ({})", name, use.boxes));
  return fmt::format("{}", fmt::join(items, ", "));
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
    entries.push_back({annotation_of_crop(fmt::format("{}[{}]", path, entries.size())),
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
      collection.add(path, read_labelled(path, options.purpose));
    }
  }
  for (const std::string& path : options.negatives) {
    collection.protect(path);
    collection.add(path, read_negatives(path, options.negatives_lookup));
  }
  std::vector<Entry> entries = collection.take();
  keep_classes(entries, options.classes);
  return entries;
}

}  // namespace haar::apps
