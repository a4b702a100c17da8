#include "detector/pipeline/request.hpp"

#include <algorithm>
#include <functional>

#include "detector/api/arguments.hpp"
#include "detector/group/group.hpp"
#include "detector/group/scan_order.hpp"
#include "detector/pipeline/pyramid.hpp"

namespace haar {

Request::Request(const ImageView& image, const Options& options, Size window)
    : options_(options), window_(window), frame_{checked_pixels(image), image.memory, image.stream, {}} {
  check_options(options);
  frame_.levels = plan_levels({image.width, image.height}, window, options);
}

std::vector<Detection> Request::detections(std::vector<kernels::Hit> hits) const {
  sort_into_scan_order(hits, frame_.levels);
  std::vector<Detection> found(hits.size());
  std::ranges::transform(hits, found.begin(), [&](const kernels::Hit& hit) {
    return Detection{box_of(hit, frame_.levels[hit.level], window_), 1, hit.score};
  });

  if (options_.min_neighbors > 0) {
    found = group_hits(found, options_.min_neighbors);
    if (options_.order == Order::most_neighbors_first) {
      std::ranges::stable_sort(found, std::greater(), &Detection::neighbors);
    }
  }
  for (Detection& detection : found) {
    Box& box = detection.box;
    box.width = std::min(box.width, frame_.pixels.width - box.x);
    box.height = std::min(box.height, frame_.pixels.height - box.y);
  }
  return found;
}

}  // namespace haar
