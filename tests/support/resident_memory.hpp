// The process's resident memory, in megabytes.
#pragma once

#include <malloc.h>

#include <fstream>
#include <string>

namespace haar::test {

// `field` is "VmRSS:" for the present size, or "VmHWM:" for the peak.
[[nodiscard]] inline double resident_megabytes(const std::string& field = "VmRSS:") {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == field) status >> kilobytes;
  }
  return kilobytes / 1024;
}

// By how much it peaks above what it was, while `work` runs.
[[nodiscard]] double peak_megabytes_of(const auto& work) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // Resets the peak.
  const double before = resident_megabytes();
  work();
  return resident_megabytes("VmHWM:") - before;
}

}  // namespace haar::test
