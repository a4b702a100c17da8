// What a call takes and gives, apart from its image.
#pragma once

#include <haardetect/export.h>

#include <cstdint>
#include <functional>
#include <haardetect/geometry.hpp>
#include <optional>
#include <string_view>

namespace haar {

inline constexpr int kMaxPyramidLevels = 10'000;

/// The `min_share` of callers who name neither a cascade nor a minimum size: `haar::detect`, Python's
/// `detect` and the programs. Below it, a large photo has hardly any faces but many false boxes, and most of
/// the work.
inline constexpr double kDefaultMinShare = 1.0 / 120;

enum class Order : std::uint8_t {
  most_neighbors_first,  ///< Ties keep the scan order.
  scan,                  ///< OpenCV's on one thread: by the size, row and column of each group's first hit.
};

/// What to look for. The first four mean what they do in OpenCV's `detectMultiScale`.
struct HAARDETECT_EXPORT Options {
  double scale_factor = 1.1;  ///< From one size searched to the next; above 1.
  int min_neighbors = 3;      ///< A detection needs more raw hits than this. 0 gives the raw hits.
  Size min_size = {};
  Size max_size = {};  ///< No limit while a side is 0.
  Order order = Order::most_neighbors_first;
  /// Takes negative sizes and neighbours, and a minimum above the maximum, as OpenCV does, not as errors.
  bool lenient = false;
  /// Further limits on both sides of a box, as shares of the image's longer side. 0 is no limit.
  double min_share = 0;
  double max_share = 0;

  /// These options for an image of that size, with the shares folded into the sizes. A share that would leave
  /// no size between the two limits gives way.
  [[nodiscard]] Options in_pixels(Size image) const;
};

struct Detection {
  Box box;
  int neighbors = 0;  ///< How many raw hits were merged into it.
  double score = 0;   ///< The largest last-stage sum among them: OpenCV's level weight.

  bool operator==(const Detection&) const = default;
};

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
