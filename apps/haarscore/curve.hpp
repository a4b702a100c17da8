#pragma once

#include <cstdint>
#include <vector>

namespace haar::apps {

/// The result at one value of --min-neighbors.
struct Tally {
  int min_neighbors = 0;
  std::int64_t found = 0;
  std::int64_t false_boxes = 0;

  bool operator==(const Tally&) const = default;
};

struct Curve {
  std::int64_t objects = 0;
  /// For 1, 2, 3... neighbours, as far as there is a box, and at least for 1.
  std::vector<Tally> tallies = {{1}};

  [[nodiscard]] double recall(const Tally& tally) const;
  /// The area under precision against recall, where each precision is the best at that recall or a higher
  /// one.
  [[nodiscard]] double average_precision() const;
  /// The one with the highest F1 score. Of equals, the nearest to `usual` neighbours.
  [[nodiscard]] Tally best(int usual) const;
};

}  // namespace haar::apps
