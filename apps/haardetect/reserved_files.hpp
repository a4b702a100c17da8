#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <utility>

namespace haar::apps {

/// The files that a run neither replaces nor removes, even with --force: its inputs and its own results.
class ReservedFiles {
 public:
  /// Call it before any thread starts.
  void add_input(const std::filesystem::path& path);

  [[nodiscard]] bool is_input(const std::filesystem::path& path) const;
  [[nodiscard]] bool contains(const std::filesystem::path& path) const;
  /// Takes all of these names for results, or none if one is reserved already.
  [[nodiscard]] bool reserve(std::span<const std::filesystem::path> paths);

 private:
  std::set<std::pair<std::uint64_t, std::uint64_t>> inputs_;
  mutable std::mutex mutex_;
  std::set<std::string> results_;
};

}  // namespace haar::apps
