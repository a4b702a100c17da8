#include "detector/platform/cpu_quota.hpp"

#include <algorithm>
#include <climits>
#include <fstream>
#include <string>

#include "kernels/rounding.hpp"

namespace haar {

int cpu_quota(const std::filesystem::path& root) {
  std::int64_t cores = INT_MAX;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "0::/path" in version 2, and as "3:cpu,cpuacct:/path" in version 1.
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (!controllers.empty() && !("," + controllers + ",").contains(",cpu,")) continue;
    // Every group above limits it too, and a container may see only the top one.
    std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
    for (const std::filesystem::path& part : std::filesystem::path(path)) {
      folder /= part.relative_path();
      std::int64_t quota = 0;
      std::int64_t period = 0;
      std::ifstream(folder / "cpu.max") >> quota >> period;
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
      if (quota > 0 && period > 0) cores = std::min(cores, divide_up(quota, period));
    }
  }
  return static_cast<int>(cores);
}

}  // namespace haar
