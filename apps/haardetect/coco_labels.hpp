#pragma once

#include <span>
#include <string>

#include "apps/common/records.hpp"
#include "apps/haardetect/classes.hpp"
#include "apps/haardetect/inputs.hpp"

namespace haar::apps {

/// Gathers the results into one COCO document, for the file of --labels or for standard output.
class CocoLabels {
 public:
  /// Throws if the file may not be replaced.
  CocoLabels(const PhotoCommand& command, const Classes& classes, std::span<const Input> inputs);

  void add(const PhotoRecord& record);
  void finish() const;

 private:
  void check_file() const;

  const PhotoCommand* command_;
  const Classes* classes_;
  std::vector<std::string> images_;  // In JSON, as the annotations are.
  std::vector<std::string> annotations_;
};

}  // namespace haar::apps
