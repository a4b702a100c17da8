#include "detector/pipeline/request.hpp"

#include <algorithm>
#include <functional>

#include "detector/group/group.hpp"
#include "detector/group/scan_order.hpp"
#include "kernels/huge_pages.hpp"

namespace haar {

std::vector<Detection> Request::detections(Hits hits) const {
  sort_into_scan_order(hits, levels);
  std::vector<Detection> found;
  reserve_in_huge_pages(found, hits.size());
  for (const kernels::Hit& hit : hits)
    found.push_back({box_of(hit, levels[hit.level], window), 1, hit.score});

  if (options.min_neighbors > 0) {
    found = group_hits(found, options.min_neighbors);
    if (options.order == Order::most_neighbors_first) {
      std::ranges::stable_sort(found, std::greater(), &Detection::neighbors);
    }
  }
  for (Detection& detection : found) {
    Box& box = detection.box;
    box.width = std::min(box.width, frame.pixels.width - box.x);
    box.height = std::min(box.height, frame.pixels.height - box.y);
  }
  return found;
}

}  // namespace haar
