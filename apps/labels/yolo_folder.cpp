#include "apps/labels/yolo_folder.hpp"

#include <algorithm>
#include <array>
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

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> label_tree_of(const fs::path& folder) {
  std::optional<fs::path> twin = twin_of(folder, {"images", "Images", "JPEGImages"}, "labels");
  return twin && is_folder(*twin) ? twin : std::nullopt;
}

// The label file of each image, or an empty name.
std::vector<std::string> label_files_of(const std::vector<Annotation>& images) {
  std::map<fs::path, std::optional<fs::path>> trees;
  std::vector<std::string> labels;
  for (const Annotation& photo : images) {
    const fs::path beside = fs::path(photo.image).replace_extension(".txt");
    const auto [tree, is_new] = trees.try_emplace(beside.parent_path());
    if (is_new) tree->second = label_tree_of(tree->first);
    const fs::path apart = tree->second ? *tree->second / beside.filename() : fs::path();
    labels.push_back(tree->second && is_file(apart) ? apart : is_file(beside) ? beside : "");
  }
  return labels;
}

void refuse_labels_without_image(const std::vector<std::string>& files,
                                 const std::vector<std::string>& used) {
  std::set<std::string> known;
  for (const std::string& file : used) known.insert(full_path(file));
  for (const std::string& file : files) {
    if (extension_of(file) != ".txt" || known.contains(full_path(file))) continue;
    const TextFile text = read_text(file);
    const std::vector<Line> lines = text.lines();
    if (lines.empty()) continue;
    const std::vector<std::string_view> words = words_of(lines.front().text);
    if (words.size() >= 5 &&
        std::ranges::all_of(words, [](auto word) { return as_number(word).has_value(); })) {
      throw Failure("{}: cannot find an image of that name, beside it or in a matching folder named images",
                    text.place(lines.front()));
    }
  }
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
  const std::vector<std::string> labels = label_files_of(images);
  const auto unlabelled = std::ranges::count(labels, "");
  refuse_labels_without_image(files, labels);
  if (unlabelled == std::ssize(images)) return std::nullopt;
  std::map<fs::path, YoloSchema> schemas;
  for (std::size_t i = 0; i < images.size(); ++i) {
    images[i].in_shares = true;
    if (labels[i].empty()) continue;
    const auto [known, is_new] = schemas.try_emplace(full_path(labels[i]).parent_path());
    if (is_new) known->second = schema ? *schema : schema_of(known->first, folder);
    images[i].boxes = parse_yolo_labels(read_text(labels[i]), known->second);
  }
  if (unlabelled > 0) {
    tell(fmt::format("{}: {} of {} images have no label file, and count as background", folder.string(),
                     unlabelled, images.size()));
  }
  return images;
}

std::optional<std::vector<Annotation>> label_folder(const fs::path& folder, std::vector<std::string> files,
                                                    const std::optional<YoloSchema>& schema) {
  std::vector<Annotation> images;
  for (const std::string& file : files) {
    if (named_like_image(file)) images.push_back({file});
  }
  if (const auto tree = label_tree_of(folder))
    std::ranges::move(files_under(*tree), std::back_inserter(files));
  return label(std::move(images), folder, files, schema);
}

std::pair<std::string_view, std::vector<std::string>> part_for(Purpose purpose, const YoloYaml& yaml) {
  if (purpose == Purpose::scoring && !yaml.val.empty()) return {"val", yaml.val};
  if (purpose == Purpose::scoring && !yaml.test.empty()) return {"test", yaml.test};
  return {"train", yaml.train.empty() ? std::vector<std::string>{"."} : yaml.train};
}

}  // namespace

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
  if (!yaml->train.empty()) tell(fmt::format("{}: using its {} part", path, part));
  return photos;
}

}  // namespace haar::apps
