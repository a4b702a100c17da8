#pragma once

#include <haardetect/search.hpp>
#include <span>
#include <string>
#include <vector>

#include "apps/haardetect/command.hpp"

namespace haar::apps {

/// An object's upright box within its photo, and the index of its class.
struct ClassedBox {
  Box box;
  std::size_t class_index = 0;
};

/// What the command's cascades find, as "face" or "eye". Several cascades may find one class.
class Classes {
 public:
  /// Throws for a bad --class.
  explicit Classes(const PhotoCommand& command);

  /// Each once, in the order of the cascades, and then of those for parts.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// The same without those that only parts have.
  [[nodiscard]] std::span<const std::string> names_of_wholes() const { return {names_.data(), whole_count_}; }
  [[nodiscard]] const std::string& name_of(const Finding& whole) const {
    return names_[indices_[whole.cascade]];
  }
  /// What tells its cascade from the others on a picture.
  [[nodiscard]] const std::string& tag_of(const Finding& whole) const { return tags_[whole.cascade]; }

  /// Each finding, followed by its parts.
  [[nodiscard]] std::vector<ClassedBox> boxes_of(std::span<const Finding> findings, Size photo) const;

 private:
  void add(const std::string& name);

  std::vector<std::string> names_;
  std::size_t whole_count_ = 0;
  std::vector<std::size_t> indices_;  // By cascade, and then by cascade for parts.
  std::vector<std::string> tags_;     // By cascade.
};

}  // namespace haar::apps
