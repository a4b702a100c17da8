#include "apps/haarscore/matching.hpp"

#include <algorithm>
#include <numeric>

#include "apps/labels/formats/annotation.hpp"

namespace haar::apps {
namespace {

double overlap_of(const Region& a, const Region& b) {
  const double shared = area_of(intersection_of(a, b));
  return shared / (area_of(a) + area_of(b) - shared);
}

// A crowd is far larger than a box on one of its members.
bool lies_on(const Region& box, const Region& ignored, double overlap) {
  return overlap_of(box, ignored) >= overlap || 2 * area_of(intersection_of(box, ignored)) >= area_of(box);
}

}  // namespace

Errors match(std::span<const Region> boxes, const Labels& labels, double overlap) {
  Errors errors;
  std::vector<std::size_t>& free = errors.missed_objects;
  free.resize(labels.objects.size());
  std::ranges::iota(free, 0);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const auto overlap_with = [&](std::size_t object) {
      return overlap_of(boxes[i], labels.objects[object]);
    };
    const auto excuses = [&](const Region& ignored) { return lies_on(boxes[i], ignored, overlap); };
    const auto best = std::ranges::max_element(free, {}, overlap_with);
    if (best != free.end() && overlap_with(*best) >= overlap) {
      free.erase(best);
    } else if (labels.has_background && std::ranges::none_of(labels.ignored, excuses)) {
      errors.false_boxes.push_back(i);
    }
  }
  return errors;
}

}  // namespace haar::apps
