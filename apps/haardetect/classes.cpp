#include "apps/haardetect/classes.hpp"

#include <glib.h>
#include <algorithm>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/common/turned_box.hpp"

namespace haar::apps {
namespace {

// Whether it can be part of a file's name, and comes back unchanged from a line of classes.txt.
bool is_plain(const std::string& name) {
  return !name.empty() && one_line(name) == name && name.find('/') == std::string::npos &&
         name.find_first_of("# ") != 0 && !name.ends_with(' ');
}

// "eye" for models/haarcascade_eye.xml.gz.
std::string short_name(const std::string& cascade) {
  std::filesystem::path file = std::filesystem::path(cascade).filename();
  for (const char* extension : {".gz", ".xml"}) {
    if (extension_of(file) == extension) file = file.stem();
  }
  std::string name = one_line(file.native());
  for (const std::string_view prefix : {"haarcascade_", "lbpcascade_"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  return name.empty() ? "cascade" : name;
}

std::string class_found_by(const std::string& cascade) {
  constexpr const char* kFaceWord = "(?i:(?<!sur|inter|type)faces?)(?![a-z])";
  const std::string name = short_name(cascade);
  if (g_regex_match_simple(kFaceWord, name.c_str(), {}, {}) != 0) return "face";
  // opencv_traincascade calls every cascade that.
  return name == "cascade" || !is_plain(name) ? "object" : name;
}

}  // namespace

Classes::Classes(const PhotoCommand& command) {
  const std::vector<std::string>& cascades = command.search.cascades;
  if (command.classes.empty()) {
    for (const std::string& cascade : cascades) {
      tags_.push_back(short_name(cascade));
      add(class_found_by(cascade));
    }
  } else if (command.classes.size() == cascades.size()) {
    tags_ = command.classes;
    for (const std::string& name : tags_) {
      if (!is_plain(name))
        throw Failure("--class: '{}' cannot name a file and a label; use words, such as 'stop sign'", name);
      add(name);
    }
  } else {
    throw Failure("give --class once for each --cascade, in the same order");
  }
  whole_count_ = names_.size();
  for (const std::string& cascade : command.search.within) add(class_found_by(cascade));
}

void Classes::add(const std::string& name) {
  indices_.push_back(std::ranges::find(names_, name) - names_.begin());
  if (indices_.back() == names_.size()) names_.push_back(name);
}

std::vector<ClassedBox> Classes::boxes_of(std::span<const Finding> findings, Size photo) const {
  std::vector<ClassedBox> boxes;
  for (const Finding& whole : findings) {
    boxes.push_back({clipped(bounds_of(whole), photo), indices_[whole.cascade]});
    for (const Finding& part : whole.parts)
      boxes.push_back({clipped(bounds_of(part), photo), indices_[tags_.size() + part.cascade]});
  }
  return boxes;
}

}  // namespace haar::apps
