// Caps for a death test's child process.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <cstddef>
#include <fstream>

namespace haar::test {

#ifdef HAARDETECT_SANITIZED
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif
// A sanitizer reserves terabytes of address space, and stops the program where an allocation would fail.
inline constexpr bool kCanCapMemory = !kIsSanitized;

// Lets the address space grow by only this much from now on.
inline void cap_memory_growth(std::size_t megabytes) {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * getpagesize() + (megabytes << 20), RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
}

inline void cap_cpu_time(rlim_t seconds) {
  const rlimit limit{seconds, seconds};
  setrlimit(RLIMIT_CPU, &limit);
}

}  // namespace haar::test
