#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace haar::apps {

/// Knows which label files we wrote. YOLO's have no room for a mark, so a hidden file in their folder holds
/// digests of their names and contents.
class LabelLedger {
 public:
  /// Whether the file is as we last wrote it for that `subject`.
  [[nodiscard]] bool has(const std::filesystem::path& file, const std::string& subject);
  void write(const std::filesystem::path& file, const std::string& subject, const std::string& text);

 private:
  using Digests = std::map<std::string, std::string>;  // Of the content, by that of the name.

  Digests& digests_in(const std::filesystem::path& folder);

  std::map<std::filesystem::path, Digests> folders_;
};

}  // namespace haar::apps
