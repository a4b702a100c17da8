// Caps for a death test's child process.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <cstddef>
#include <fstream>

namespace haar::test {

// A sanitizer reserves terabytes of address space, and stops the program where an allocation would fail.
#ifdef HAARDETECT_SANITIZED
inline constexpr bool kCanCapMemory = false;
#else
inline constexpr bool kCanCapMemory = true;
#endif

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
