#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "apps/common/records.hpp"
#include "apps/haardetect/inputs.hpp"
#include "apps/haardetect/journal.hpp"

namespace haar::apps {

/// The file of --resume, which holds the results of the photos that are done.
class ResumeFile {
 public:
  /// Throws if the file is not ours, or if its results come from other options or cascades.
  ResumeFile(const PhotoCommand& command, std::span<const Input> inputs);

  /// An input's earlier result, if neither the photo nor its pictures have changed since.
  [[nodiscard]] const std::optional<PhotoRecord>& earlier(std::size_t input) const { return earlier_[input]; }
  /// Call it once the input's pictures are written. Any number of threads may.
  void note(std::size_t input, const PhotoRecord& record) const;

 private:
  Journal journal_;
  std::string settings_;           // A digest of the options and cascades.
  std::vector<std::string> keys_;  // By input. Empty for what is no file, and so never the same twice.
  std::vector<std::optional<PhotoRecord>> earlier_;
};

}  // namespace haar::apps
