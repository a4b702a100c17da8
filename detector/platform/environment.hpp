// The library's environment variables. A wrong value is an ArgumentError.
#pragma once

#include <cstdint>
#include <haardetect/types.hpp>

namespace haar {

// When a GPU compiles a kernel for a cascade that has none built in.
enum class Compilation : std::uint8_t { automatic, now, never };

[[nodiscard]] int threads_from_environment();
[[nodiscard]] Backend backend_from_environment();
[[nodiscard]] Compilation compilation_from_environment();

}  // namespace haar
