#include "apps/haardetect/inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>

#include "apps/common/console.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/images/formats.hpp"
#include "apps/images/save.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && fs::is_directory(path, ignored);
}

// Blanks at the end of a line are part of the name only if a file is called that.
std::string name_on(std::string line) {
  if (line.ends_with('\r')) line.pop_back();
  const std::string trimmed = line.substr(0, line.find_last_not_of(" \t") + 1);
  std::error_code ignored;
  return trimmed != line && fs::exists(line, ignored) ? line : trimmed;
}

// A name a line, as editors and `find` write them, or ended by NULs, as `find -print0` does.
std::vector<std::string> read_list(const std::string& list) {
  if (is_folder(list) || named_like_image(list)) {
    throw Failure("{}: --files-from takes a list of names, not a folder or an image", list);
  }
  std::ifstream file;
  if (list != "-") file.open(list, std::ios::binary);
  if (!file) throw Failure("{}: {}", list, system_cause());
  std::stringstream content;
  content << (list == "-" ? std::cin.rdbuf() : file.rdbuf());
  content.clear();

  const std::string_view text = content.view();
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Failure("{}: this list is in UTF-16; save it as UTF-8", list);
  }
  if (text.starts_with("\xEF\xBB\xBF")) content.ignore(3);
  const auto holds = [&](char letter) { return text.contains(letter); };
  const char end = holds('\0') ? '\0' : holds('\n') ? '\n' : '\r';
  std::vector<std::string> paths;
  for (std::string path; std::getline(content, path, end);) {
    if (end != '\0') path = name_on(path);
    if (!path.empty()) paths.push_back(path == "-" ? "./-" : path);
  }
  return paths;
}

bool lies_in(const fs::path& file, const std::string& folder) {
  if (folder.empty()) return false;
  std::error_code error;
  const fs::path real_folder = fs::canonical(folder, error);
  if (error) return false;
  const fs::path real_file = fs::canonical(file, error);
  return std::ranges::mismatch(real_folder, real_file).in1 == real_folder.end();
}

// A folder that is both read and written would otherwise get crops of crops.
bool is_earlier_result(const Input& input, const PhotoCommand& command) {
  return (lies_in(input.path, command.output) || lies_in(input.path, command.crops)) &&
         is_our_picture(input.path);
}

// With a label file, our marked copies and crops would be learnt from like the photos among which they lie.
// Returns how many it drops.
std::size_t drop_our_pictures_among_photos(std::vector<Input>& inputs) {
  const auto is_ours = [](const Input& input) { return is_our_picture(input.path); };
  const auto is_photo = [&](const Input& input) { return named_like_image(input.path) && !is_ours(input); };
  return std::ranges::any_of(inputs, is_photo) ? std::erase_if(inputs, is_ours) : 0;
}

void add_folder(const fs::path& folder, const fs::path& name, std::vector<Input>& inputs) {
  std::vector<fs::directory_entry> entries;
  try {
    entries.assign(fs::directory_iterator(folder), {});
  } catch (const fs::filesystem_error& error) {
    inputs.push_back({.path = folder, .name = name, .error = error.code().message()});
  }
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    const fs::path entry_name = name / entry.path().filename();
    if (is_draft(entry_name)) continue;
    std::error_code error;
    if (entry.is_directory(error)) {
      // A link to a folder could lead in a circle.
      if (!entry.is_symlink(error)) add_folder(entry, entry_name, inputs);
    } else if (entry.is_regular_file(error) || (error && named_like_image(entry.path()))) {
      inputs.push_back({.path = entry.path(), .name = entry_name, .in_folder = true});
    }
  }
}

}  // namespace

bool is_single_file(const PhotoCommand& command) {
  return command.list.empty() && command.inputs.size() == 1 && !is_folder(command.inputs.front());
}

std::vector<Input> gather_inputs(const PhotoCommand& command) {
  if (std::ranges::count(command.inputs, "-") + (command.list == "-" ? 1 : 0) > 1) {
    throw Failure("standard input (-) can be read only once");
  }
  std::vector<Input> inputs;
  std::size_t passed_over = 0;
  std::size_t unlabelled = 0;
  bool one_gave_nothing = false;
  const bool is_single = is_single_file(command);
  const auto add = [&](const std::string& path) {
    std::vector<Input> named;
    if (is_folder(path)) {
      add_folder(path, {}, named);
    } else {
      named.push_back({.path = path, .name = path == "-" ? "stdin" : fs::path(path).filename()});
    }
    const std::size_t results = std::erase_if(
        named, [&](const Input& input) { return !is_single && is_earlier_result(input, command); });
    passed_over += results;
    one_gave_nothing |= results > 0 && named.empty();
    if (command.writes_labels()) unlabelled += drop_our_pictures_among_photos(named);
    std::ranges::move(named, std::back_inserter(inputs));
  };
  std::ranges::for_each(command.inputs, add);
  if (!command.list.empty()) std::ranges::for_each(read_list(command.list), add);
  if (one_gave_nothing)
    tell(std::format("earlier results in the output folder are not searched ({} passed over)", passed_over));
  if (unlabelled > 0)
    tell(std::format("our own pictures among the photos get no labels ({} passed over)", unlabelled));
  return inputs;
}

InputFiles files_read(const PhotoCommand& command, std::span<const Input> inputs) {
  InputFiles files;
  const auto add = [&](const std::string& path) { files.add(path == "-" ? "/dev/stdin" : path); };
  for (const Input& input : inputs) {
    // A folder's other files may be the labels of an earlier run.
    if (!input.in_folder || named_like_image(input.path)) add(input.path);
  }
  add(command.list);
  std::ranges::for_each(command.search.cascades, add);
  std::ranges::for_each(command.search.within, add);
  return files;
}

}  // namespace haar::apps
