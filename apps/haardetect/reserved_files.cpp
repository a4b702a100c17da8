#include "apps/haardetect/reserved_files.hpp"

#include <algorithm>
#include <vector>

#include "apps/common/whole_file.hpp"

namespace haar::apps {

namespace fs = std::filesystem;

bool ReservedFiles::contains(const fs::path& path) const {
  if (inputs_.contains(path)) return true;
  const std::string name = resolved(path);
  const std::scoped_lock lock(mutex_);
  return results_.contains(name);
}

bool ReservedFiles::reserve(std::span<const fs::path> paths) {
  std::vector<std::string> names;
  for (const fs::path& path : paths) {
    if (inputs_.contains(path)) return false;
    names.push_back(resolved(path));
  }
  const std::scoped_lock lock(mutex_);
  if (std::ranges::any_of(names, [&](const std::string& name) { return results_.contains(name); }))
    return false;
  results_.insert(names.begin(), names.end());
  return true;
}

}  // namespace haar::apps
