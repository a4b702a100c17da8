#pragma once

#include <filesystem>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "apps/common/input_files.hpp"

namespace haar::apps {

/// The files that a run neither replaces nor removes, even with --force: its inputs and its own results.
class ReservedFiles {
 public:
  explicit ReservedFiles(InputFiles inputs) : inputs_(std::move(inputs)) {}

  [[nodiscard]] const InputFiles& inputs() const { return inputs_; }
  [[nodiscard]] bool contains(const std::filesystem::path& path) const;
  /// Takes all of these names for results, or none if one is reserved already.
  [[nodiscard]] bool reserve(std::span<const std::filesystem::path> paths);

 private:
  InputFiles inputs_;
  mutable std::mutex mutex_;
  std::set<std::string> results_;
};

}  // namespace haar::apps
