// Where a call runs and how it is stopped; <haardetect/detection.hpp> has its options and results.
#pragma once

#include <haardetect/export.h>

#include <cstdint>
#include <functional>
#include <haardetect/detection.hpp>
#include <optional>
#include <string_view>

namespace haar {

/// Every backend gives the same detections.
enum class Backend : std::uint8_t {
  automatic,  ///< The CPU, and a GPU, if there is one, once there is enough work to repay its start.
  cpu,
  cuda,
};

/// Where a detector runs.
struct Settings {
  std::optional<Backend> backend = std::nullopt;  ///< Unset: `HAARDETECT_BACKEND`, or else automatic.
  int threads = 0;                                ///< 0: `HAARDETECT_THREADS`, or else every usable core.
  int device = 0;  ///< The GPU for host images. An image in device memory is scanned where it lies.
};

/// Lets a long call be stopped. The calling thread runs it between scans, and what it throws ends the call.
using Checkpoint = std::function<void()>;

/// "auto", "cpu" or "cuda".
[[nodiscard]] HAARDETECT_EXPORT std::string_view to_string(Backend backend);
/// The reverse; throws `ArgumentError` for another name.
[[nodiscard]] HAARDETECT_EXPORT Backend parse_backend(std::string_view name);

}  // namespace haar
