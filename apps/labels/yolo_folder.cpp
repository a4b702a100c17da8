#include "apps/labels/yolo_folder.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/images/image_file.hpp"
#include "apps/labels/files.hpp"
#include "apps/labels/label_files.hpp"
#include "apps/labels/yolo_classes.hpp"
#include "apps/labels/yolo_layout.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

// And not a caption, which has the same name.
bool may_be_labels(const fs::path& file) { return holds_yolo_boxes(file) || read_text(file).lines().empty(); }

void refuse_labels_without_image(const std::vector<std::string>& files,
                                 const std::vector<Annotation>& photos) {
  std::set<std::string> known;
  for (const Annotation& photo : photos) known.insert(full_path(photo.label_file));
  for (const std::string& file : files) {
    if (extension_of(file) != ".txt" || known.contains(full_path(file)) || !holds_yolo_boxes(file)) continue;
    const TextFile text = read_text(file);
    throw Failure("{}: cannot find an image of that name, beside it or in a matching folder named images",
                  text.place(text.lines().front()));
  }
}

std::vector<Annotation> images_among(const std::vector<std::string>& files) {
  std::map<std::string, std::vector<std::string>> by_stem;
  for (const std::string& file : files) {
    if (named_like_image(file)) by_stem[file.substr(0, file.rfind('.') + 1)].push_back(file);
  }
  std::vector<Annotation> images;
  for (const auto& [stem, sharers] : by_stem) {
    const bool is_claimed = sharers.size() > 1 && std::ranges::any_of(sharers, claims_shared_label_file);
    for (const std::string& image : sharers) {
      if (!is_claimed || claims_shared_label_file(image)) images.push_back({image});
    }
  }
  return images;
}

// Folders that were labelled one by one each have their own numbers for the classes.
YoloSchema schema_of(const fs::path& label_folder, const fs::path& root) {
  if (const std::optional<ClassesFile> own = classes_near(label_folder)) return own->schema;
  return classes_near(root).value_or(ClassesFile()).schema;
}

// `files` are checked for labels that were left over.
std::optional<std::vector<Annotation>> label(std::vector<Annotation> images, const fs::path& folder,
                                             const std::vector<std::string>& files,
                                             const std::optional<YoloSchema>& schema) {
  YoloLayout layout;
  std::vector<Annotation> photos;
  for (Annotation& image : images) {
    image.in_shares = true;
    std::vector<fs::path> label_files = layout.files_of(image.image);
    if (label_files.size() > 1 && !may_be_labels(label_files.back())) label_files.pop_back();
    for (const fs::path& file : label_files) photos.emplace_back(image).label_file = file;
    if (label_files.empty()) photos.push_back(std::move(image));
  }
  refuse_labels_without_image(files, photos);
  std::map<fs::path, YoloSchema> schemas;
  for (Annotation& photo : photos) {
    if (photo.label_file.empty()) continue;
    const auto [known, is_new] = schemas.try_emplace(full_path(photo.label_file).parent_path());
    if (is_new) known->second = schema ? *schema : schema_of(known->first, folder);
    photo.boxes = parse_yolo_labels(read_text(photo.label_file), known->second);
  }
  if (schemas.empty()) return std::nullopt;
  return photos;
}

std::optional<std::vector<Annotation>> label_folder(const fs::path& folder, std::vector<std::string> files,
                                                    const std::optional<YoloSchema>& schema) {
  std::vector<Annotation> images = images_among(files);
  if (const auto tree = label_tree_of(folder); tree && is_folder(*tree))
    std::ranges::move(files_under(*tree), std::back_inserter(files));
  return label(std::move(images), folder, files, schema);
}

std::pair<std::string_view, std::vector<std::string>> part_for(Purpose purpose, const YoloYaml& yaml) {
  if (purpose == Purpose::scoring && !yaml.val.empty()) return {"val", yaml.val};
  if (purpose == Purpose::scoring && !yaml.test.empty()) return {"test", yaml.test};
  return {"train", yaml.train.empty() ? std::vector<std::string>{"."} : yaml.train};
}

}  // namespace

std::optional<std::vector<Annotation>> read_stray_yolo_labels(const fs::path& folder,
                                                              const std::vector<std::string>& files) {
  YoloLayout layout;
  std::vector<Annotation> images = images_among(files);
  std::erase_if(images, [&](const Annotation& image) {
    const std::vector<fs::path> label_files = layout.files_of(image.image);
    return label_files.empty() || !may_be_labels(label_files.front());
  });
  return read_yolo_images(std::move(images), folder);
}

std::optional<std::vector<Annotation>> read_yolo_images(std::vector<Annotation> images,
                                                        const fs::path& folder) {
  return label(std::move(images), folder, {}, std::nullopt);
}

std::optional<std::vector<Annotation>> read_yolo_folder(const fs::path& folder,
                                                        const std::vector<std::string>& files) {
  return label_folder(folder, files, std::nullopt);
}

std::optional<std::vector<Annotation>> read_yolo_yaml(const std::string& path, Purpose purpose) {
  const std::optional<YoloYaml> yaml = parse_yolo_yaml(read_text(path));
  if (!yaml) return std::nullopt;
  const fs::path folder = fs::path(path).parent_path();
  const std::array<fs::path, 2> roots = {locate(yaml->root, std::array{folder}).value_or(folder), folder};
  const auto [part, sources] = part_for(purpose, *yaml);
  std::vector<Annotation> photos;
  for (const std::string& written : sources) {
    const std::optional<std::string> source = locate(written, roots);
    if (!source) throw Failure("{}: cannot find '{}', its {} part", path, written, part);
    auto labelled = is_folder(*source) ? label_folder(*source, files_under(*source), yaml->schema)
                                       : label(read_list(*source).photos, *source, {}, yaml->schema);
    if (!labelled) throw Failure("{}: no image of {} has a label file", path, *source);
    std::ranges::move(*labelled, std::back_inserter(photos));
  }
  if (!yaml->train.empty()) tell(std::format("{}: using its {} part", path, part));
  return photos;
}

}  // namespace haar::apps
