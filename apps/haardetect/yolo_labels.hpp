#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "apps/common/records.hpp"
#include "apps/haardetect/classes.hpp"
#include "apps/haardetect/inputs.hpp"
#include "apps/haardetect/label_ledger.hpp"
#include "apps/labels/yolo_layout.hpp"

namespace haar::apps {

/// Writes a YOLO label file for each photo, in the folder of --labels or where its readers look.
class YoloLabels {
 public:
  /// Writes classes.txt where no file names the classes yet. Throws if a user's file lacks one of them.
  YoloLabels(const PhotoCommand& command, const Classes& classes, std::span<const Input> inputs);

  /// Throws if this input's labels cannot be written.
  void add(const Input& input, const PhotoRecord& record);

 private:
  using Numbers = std::vector<int>;  // By the index of a class.

  [[nodiscard]] std::filesystem::path label_file_of(const Input& input);
  void write(const std::filesystem::path& file, const std::string& photo, const std::string& lines);
  const Numbers& numbers_in(const std::filesystem::path& folder, const std::filesystem::path& root);

  const PhotoCommand* command_;
  const Classes* classes_;
  InputFiles files_read_;
  YoloLayout layout_;
  LabelLedger ledger_;
  std::map<std::filesystem::path, Numbers> numbers_;     // By folder.
  std::map<std::string, std::set<std::string>> photos_;  // By label file.
};

}  // namespace haar::apps
