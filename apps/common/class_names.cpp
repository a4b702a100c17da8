#include "apps/common/class_names.hpp"

#include <glib.h>

#include <filesystem>
#include <string_view>

#include "apps/common/text.hpp"

namespace haar::apps {

bool is_plain_name(const std::string& name) {
  return !name.empty() && one_line(name) == name && !name.contains('/') && name.find_first_of("# ") != 0 &&
         !name.ends_with(' ');
}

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
  constexpr const char* kFaceWord = "(?i:(?<!sur|inter|type|cat|dog|cat[-_]|dog[-_])faces?)(?![a-z])";
  const std::string name = short_name(cascade);
  if (g_regex_match_simple(kFaceWord, name.c_str(), {}, {}) != 0) return "face";
  // opencv_traincascade calls every cascade that.
  return name == "cascade" || !is_plain_name(name) ? "object" : name;
}

}  // namespace haar::apps
