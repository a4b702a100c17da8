#pragma once

#include <filesystem>

namespace haar {

// How many cores' worth of time this process's control groups allow, rounded up, or INT_MAX. Tests give a
// root of their own for /proc and /sys.
[[nodiscard]] int cpu_quota(const std::filesystem::path& root = "/");

}  // namespace haar
