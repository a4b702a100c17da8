#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <utility>

namespace haar::apps {

/// The files that a program reads, by whatever name or link. No output replaces one, even with --force.
class InputFiles {
 public:
  /// A path that leads to no file is left out.
  void add(const std::filesystem::path& path);

  /// Whether writing to `output` would reach one of them.
  [[nodiscard]] bool contains(const std::filesystem::path& output) const;
  /// Throws a `WriteFailure` if so.
  void refuse(const std::filesystem::path& output) const;

 private:
  std::set<std::pair<std::uint64_t, std::uint64_t>> files_;  // Device and inode.
};

}  // namespace haar::apps
