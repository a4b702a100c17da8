#include "apps/haardetect/coco_labels.hpp"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "apps/common/text.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/labels/files.hpp"
#include "apps/labels/formats/formats.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDescription = "Found by haardetect";

std::string json_string(std::string_view text) { return nlohmann::json(as_utf8(text)).dump(); }

// The first line holds a digest of the rest, so labels that have been corrected are the user's.
std::string with_mark(const std::string& rest) {
  return std::format(R"({{"info":{{"description":"{}","version":"{}"}},{}{})", kDescription, digest_of(rest),
                     '\n', rest);
}

bool is_unchanged(const fs::path& path) {
  const std::string text = read_bytes(path);
  return text == with_mark(text.substr(text.find('\n') + 1));
}

// Throws where --force would cost more than an earlier result for the same classes.
bool is_earlier_result(const fs::path& path, const Classes& classes) {
  if (!has_mark(path, kDescription)) return false;
  if (!is_unchanged(path)) {
    throw Failure("kept your edited labels in {}; choose another name, as --force would lose the edits",
                  path.string());
  }
  for (const Annotation& photo : parse_coco(read_text(path)).value_or(std::vector<Annotation>())) {
    for (const AnnotatedBox& box : photo.boxes) {
      if (std::ranges::count(classes.names(), box.class_name) > 0) continue;
      throw Failure(
          "kept {}, whose boxes of the class '{}' this run would lose; search for that class too, or choose "
          "another name",
          path.string(), box.class_name);
    }
  }
  return true;
}

}  // namespace

CocoLabels::CocoLabels(const PhotoCommand& command, const Classes& classes, std::span<const Input> inputs)
    : command_(&command), classes_(&classes) {
  if (command.labels.empty()) return;
  files_read(command, inputs).refuse(command.labels);
  check_file();
  const DraftFile trial(command.labels);
}

void CocoLabels::check_file() const {
  check_replaceable(command_->labels, command_->force,
                    [&](const fs::path&) { return is_earlier_result(command_->labels, *classes_); });
}

void CocoLabels::add(const PhotoRecord& record) {
  fs::path name = record.file;
  if (!command_->labels.empty()) {
    const fs::path photo = resolved(fs::absolute(name).parent_path()) / name.filename();
    name = photo.lexically_relative(resolved(fs::absolute(command_->labels).parent_path()));
  }
  const std::size_t image = images_.size() + 1;
  images_.push_back(std::format(R"({{"id":{},"file_name":{},"width":{},"height":{}}})", image,
                                json_string(name.native()), record.size.width, record.size.height));
  for (const auto& [box, class_index] : classes_->boxes_of(record.detections, record.size)) {
    annotations_.push_back(std::format(
        R"({{"id":{},"image_id":{},"category_id":{},"bbox":[{},{},{},{}],"area":{},"iscrowd":0,"segmentation":[]}})",
        annotations_.size() + 1, image, class_index + 1, box.x, box.y, box.width, box.height,
        box.width * box.height));
  }
}

void CocoLabels::finish() const {
  std::vector<std::string> categories;
  for (const std::string& name : classes_->names()) {
    categories.push_back(
        std::format(R"({{"id":{},"name":{},"supercategory":""}})", categories.size() + 1, json_string(name)));
  }
  const std::string text = with_mark(
      std::format("\"licenses\":[],\n\"categories\":[\n{}],\n\"images\":[\n{}],\n\"annotations\":[\n{}]}}\n",
                  joined(categories, ",\n"), joined(images_, ",\n"), joined(annotations_, ",\n")));
  if (command_->labels.empty()) {
    print(text);
  } else {
    check_file();
    write_whole_file(command_->labels, text);
  }
}

}  // namespace haar::apps
