// What to look for, and what is found. This header stays valid C++11, for <haardetect/opencv.hpp>.
#pragma once

#include <haardetect/export.h>

#include <cstdint>
#include <haardetect/geometry.hpp>
#include <vector>

namespace haar {

constexpr int kMaxPyramidLevels = 10000;

/// The `min_share` of callers who name neither a cascade nor a minimum size: `haar::detect`, Python's
/// `detect` and the programs. Below it, a large photo has hardly any faces but many false boxes, and most of
/// the work.
constexpr double kDefaultMinShare = 1.0 / 120;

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
  Options in_pixels(Size image) const;
};

struct Detection {
  Box box;
  int neighbors = 0;  ///< How many raw hits were merged into it.
  double score = 0;   ///< The largest last-stage sum among them: OpenCV's level weight.

  friend bool operator==(const Detection& a, const Detection& b) {
    return a.box == b.box && a.neighbors == b.neighbors && a.score == b.score;
  }
  friend bool operator!=(const Detection& a, const Detection& b) { return !(a == b); }
};

/// Merges raw hits as a detector and `cv::groupRectangles` do, and lists the groups by their first hit. Hits
/// are alike when their edges differ by at most `eps` of their size. With `min_neighbors` 0 or less, each hit
/// is a group of one. Throws `ArgumentError` for a coordinate beyond 100 million either way.
HAARDETECT_EXPORT std::vector<Detection> group_boxes(std::vector<Detection> hits, int min_neighbors,
                                                     double eps = 0.2);

}  // namespace haar
