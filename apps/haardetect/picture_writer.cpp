#include "apps/haardetect/picture_writer.hpp"

#include <sys/stat.h>

#include <map>
#include <optional>

#include "apps/common/drawing.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/images/image_file.hpp"
#include "apps/images/save.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

// The same for every name and link of a file.
std::optional<std::pair<std::uint64_t, std::uint64_t>> identity_of(const fs::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

fs::path with_suffix(fs::path path, const std::string& suffix) {
  return path.replace_filename(path.stem().string() + suffix + path.extension().string());
}

// a.jpg keeps its name, a second a.jpg becomes a-2.jpg, and a.heic becomes a.heic.jpg.
std::vector<std::string> distinct_names(std::span<const Input> inputs) {
  std::vector<std::string> names;
  std::map<std::string, int> uses;
  for (const Input& input : inputs) {
    const std::string wanted = can_save_as(input.name) ? input.name : input.name + ".jpg";
    std::string name = wanted;
    while (!uses.emplace(name, 1).second) name = with_suffix(wanted, fmt::format("-{}", ++uses[wanted]));
    names.push_back(name);
  }
  return names;
}

bool output_is_file(const PhotoCommand& command) {
  const fs::path output = command.output;
  std::error_code ignored;
  if (!output.has_extension() || fs::is_directory(output, ignored)) return false;
  if (!is_single_file(command)) {
    if (named_like_image(output)) throw Failure("-o {}: several inputs need a folder", command.output);
    return false;
  }
  if (can_save_as(output)) return true;
  throw Failure("-o {}: name a .jpg, .png, .webp or .tif file, or a folder ending in /", command.output);
}

}  // namespace

PictureWriter::PictureWriter(const PhotoCommand& command, std::span<const Input> inputs)
    : marked_(command.output),
      marked_is_file_(output_is_file(command)),
      crops_(command.crops),
      margin_(command.margin) {
  if (marked_.empty() && crops_.empty()) return;
  for (const fs::path& folder : {marked_is_file_ ? fs::path() : marked_, crops_}) {
    std::error_code error;
    if (!folder.empty()) fs::create_directories(folder, error);
    if (error) throw WriteFailure(folder, error.message());
  }
  names_ = distinct_names(inputs);
  for (const Input& input : inputs) {
    if (const auto file = identity_of(input.path == "-" ? "/dev/stdin" : input.path))
      input_files_.insert(*file);
  }
}

void PictureWriter::write(std::size_t index, const Photo& photo, std::span<const Finding> detections) {
  if (!crops_.empty()) {
    int number = 0;
    for (const Finding& detection : detections) {
      const fs::path name = with_suffix(names_[index], fmt::format("-face{}", ++number));
      save_new(crop(photo, detection, margin_), crops_ / name);
    }
  }
  if (!marked_.empty()) {
    const Photo marked = in_colour(photo);
    for (const Finding& detection : detections) draw_detection(marked.picture, detection);
    save_new(marked, marked_is_file_ ? marked_ : marked_ / names_[index]);
  }
}

void PictureWriter::save_new(const Photo& photo, const fs::path& path) {
  // Resolved, as missing/../a.jpg becomes a.jpg once its folder is made.
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (error) throw WriteFailure(path, error.message());
  if (const auto file = identity_of(real); file && input_files_.contains(*file)) {
    throw WriteFailure(path, "it is one of the inputs");
  }
  if (const std::scoped_lock lock(written_mutex_); !written_.insert(real).second) {
    throw WriteFailure(path, "another result has that name; give -o and --crops separate folders");
  }
  save(photo, path);
}

}  // namespace haar::apps
