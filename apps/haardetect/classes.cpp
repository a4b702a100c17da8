#include "apps/haardetect/classes.hpp"

#include <algorithm>

#include "apps/common/class_names.hpp"
#include "apps/common/console.hpp"
#include "apps/common/turned_box.hpp"

namespace haar::apps {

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
      if (!is_plain_name(name))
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
