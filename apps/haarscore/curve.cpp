#include "apps/haarscore/curve.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <utility>

namespace haar::apps {
namespace {

double ratio(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

double Curve::recall(const Tally& tally) const { return ratio(tally.found, objects); }

double Curve::average_precision() const {
  std::vector<Tally> by_recall = tallies;
  std::ranges::sort(by_recall, std::greater(), &Tally::found);
  by_recall.emplace_back();
  double area = 0;
  double precision = 0;
  for (std::size_t i = 0; i + 1 < by_recall.size(); ++i) {
    const Tally& tally = by_recall[i];
    precision = std::max(precision, ratio(tally.found, tally.found + tally.false_boxes));
    area += precision * static_cast<double>(tally.found - by_recall[i + 1].found);
  }
  return objects == 0 ? 0 : area / static_cast<double>(objects);
}

Tally Curve::best(int usual) const {
  return std::ranges::max(tallies, {}, [&](const Tally& tally) {
    return std::pair(ratio(2 * tally.found, objects + tally.found + tally.false_boxes),
                     -std::abs(tally.min_neighbors - usual));
  });
}

}  // namespace haar::apps
