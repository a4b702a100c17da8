#include "apps/haardetect/yolo_labels.hpp"

#include <algorithm>
#include <format>
#include <functional>

#include "apps/common/text.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/images/formats.hpp"
#include "apps/labels/files.hpp"
#include "apps/labels/formats/formats.hpp"
#include "apps/labels/yolo_classes.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

constexpr const char* kClassesFile = "classes.txt";

// A list of ours would also name the numbers in the user's labels, even in those of other photos.
void refuse_labels_without_classes(const fs::path& folder) {
  if (!is_folder(folder) || classes_near(folder)) return;
  for (const fs::path& file : fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (holds_yolo_boxes(file)) {
      throw Failure("{} has no list of classes; put a {} beside it, or add --force to write ours there",
                    file.string(), kClassesFile);
    }
  }
}

struct SortedLines {
  std::string searched;
  std::string of_other_classes;
};

SortedLines lines_in(const fs::path& file, std::span<const int> searched_numbers) {
  const TextFile text = read_text(file);
  SortedLines lines;
  for (const Line& line : text.lines()) {
    const std::optional<double> number = as_number(words_of(line.text).front());
    const bool is_other =
        number && is_like_yolo_box(line) && std::ranges::count(searched_numbers, *number) == 0;
    (is_other ? lines.of_other_classes : lines.searched).append(line.text) += '\n';
  }
  return lines;
}

}  // namespace

YoloLabels::YoloLabels(const PhotoCommand& command, const Classes& classes, std::span<const Input> inputs)
    : command_(&command), classes_(&classes), files_read_(files_read(command, inputs)) {
  std::map<fs::path, fs::path> root_by_folder;
  for (const Input& input : inputs) {
    if (!named_like_image(input.path) || !is_file(input.path)) continue;
    const fs::path file = label_file_of(input);
    photos_[file].insert(full_path(input.path));
    const std::string named_folder = input.path.substr(0, input.path.size() - input.name.size());
    if (root_by_folder.contains(file.parent_path())) continue;
    root_by_folder[file.parent_path()] =
        full_path(command.labels.empty() ? label_tree_of(named_folder).value_or(named_folder)
                                         : fs::path(command.labels));
  }
  for (auto& [file, sharers] : photos_) {
    if (sharers.size() > 1) std::erase_if(sharers, std::not_fn(claims_shared_label_file));
  }
  if (!command.force) {
    for (const auto& [folder, root] : root_by_folder) {
      refuse_labels_without_classes(folder);
      if (folder != root && !classes_near(folder)) refuse_labels_without_classes(root);
    }
  }
  for (const auto& [folder, root] : root_by_folder) numbers_in(folder, root);
}

fs::path YoloLabels::label_file_of(const Input& input) {
  if (command_->labels.empty()) return full_path(layout_.place_for(input.path));
  return full_path(fs::path(command_->labels) / input.name).replace_extension(".txt");
}

// The numbers that readers of the folder's labels will take the classes to have.
const YoloLabels::Numbers& YoloLabels::numbers_in(const fs::path& folder, const fs::path& root) {
  if (const auto known = numbers_.find(folder); known != numbers_.end()) return known->second;
  const std::optional<ClassesFile> found = classes_near(folder);
  if (!found && folder != root) return numbers_[folder] = numbers_in(root, root);

  ClassesFile classes = found.value_or(ClassesFile{folder / kClassesFile, {}});
  std::map<int, std::string>& names = classes.schema.names;
  Numbers numbers;
  for (const std::string& name : classes_->names()) {
    auto entry = std::ranges::find_if(names, [&](const auto& one) { return one.second == name; });
    if (entry == names.end()) {
      if (found && (!ledger_.has(classes.path, "") || is_read_only(classes.path))) {
        throw Failure("{} has no class '{}'; add it there, or choose one of its classes with --class",
                      classes.path.string(), name);
      }
      entry = names.emplace(std::ssize(names), name).first;
      std::string text;
      for (const auto& one : names) text += one.second + '\n';
      ledger_.write(classes.path, "", text);
    }
    numbers.push_back(entry->first);
  }
  return numbers_[folder] = numbers;
}

void YoloLabels::add(const Input& input, const PhotoRecord& record) {
  const fs::path file = label_file_of(input);
  const auto photos = photos_.find(file);
  if (photos == photos_.end() || !named_like_image(input.path)) {
    throw WriteFailure(file, "YOLO's readers need the photo in a file that is named as one, such as a.jpg");
  }
  if (photos->second.size() > 1) {
    throw WriteFailure(file, std::format("{} would share it; rename one", joined(photos->second, " and ")));
  }
  if (file.filename() == kClassesFile)
    throw WriteFailure(file, "that name is for the classes; rename the photo");

  const Numbers& numbers = numbers_.at(file.parent_path());
  const double width = record.size.width;
  const double height = record.size.height;
  std::string text;
  for (const auto& [box, class_index] : classes_->boxes_of(record.detections, record.size)) {
    text += std::format("{} {:.6f} {:.6f} {:.6f} {:.6f}\n", numbers[class_index],
                        (box.x + box.width / 2.0) / width, (box.y + box.height / 2.0) / height,
                        box.width / width, box.height / height);
  }

  files_read_.refuse(file);
  write(file, full_path(input.path).lexically_relative(file.parent_path()), text);
}

// Replaces only the lines of the classes that were searched for.
void YoloLabels::write(const fs::path& file, const std::string& photo, const std::string& lines) {
  if (!is_file(file)) {
    ledger_.write(file, photo, lines);
    return;
  }
  const SortedLines old = lines_in(file, numbers_.at(file.parent_path()));
  if (old.searched == lines) return;
  // An empty file counts too: it says that the photo shows no object.
  const bool is_ours = ledger_.has(file, photo);
  if (!is_ours && !command_->force) {
    throw Failure(
        "kept your labels in {}, which were edited or not made by haardetect for this photo; --force would "
        "lose the edits",
        file.string());
  }
  if (is_read_only(file) && !command_->force)
    throw WriteFailure(file, "it is read-only; add --force to replace it");
  if (is_ours || old.of_other_classes.empty()) {
    ledger_.write(file, photo, old.of_other_classes + lines);
  } else {
    // The user's lines must not pass for ours in a later run.
    write_whole_file(file, old.of_other_classes + lines);
  }
}

}  // namespace haar::apps
