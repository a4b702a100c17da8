#include "apps/haardetect/reserved_files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "apps/common/whole_file.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

// The same for every name and link of a file.
std::optional<std::pair<std::uint64_t, std::uint64_t>> identity_of(const fs::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

void ReservedFiles::add_input(const fs::path& path) {
  if (const auto file = identity_of(path)) inputs_.insert(*file);
}

bool ReservedFiles::is_input(const fs::path& path) const {
  const auto file = identity_of(resolved(path));
  return file && inputs_.contains(*file);
}

bool ReservedFiles::contains(const fs::path& path) const {
  if (is_input(path)) return true;
  const std::string name = resolved(path);
  const std::scoped_lock lock(mutex_);
  return results_.contains(name);
}

bool ReservedFiles::reserve(std::span<const fs::path> paths) {
  std::vector<std::string> names;
  for (const fs::path& path : paths) {
    if (is_input(path)) return false;
    names.push_back(resolved(path));
  }
  const std::scoped_lock lock(mutex_);
  if (std::ranges::any_of(names, [&](const std::string& name) { return results_.contains(name); }))
    return false;
  results_.insert(names.begin(), names.end());
  return true;
}

}  // namespace haar::apps
