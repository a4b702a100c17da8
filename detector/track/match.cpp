#include "detector/track/match.hpp"

#include <algorithm>
#include <tuple>

namespace haar::track {
namespace {

// A detection can continue a trail within this `Spot::distance`.
constexpr double kReach = 1.0;

// Faces that are shown choose first, then those only remembered, and then candidates.
int rank_of(const Trail& trail, double now) { return !trail.has_id() ? 2 : trail.is_shown(now) ? 0 : 1; }

}  // namespace

std::vector<std::optional<std::size_t>> match(std::span<const Trail> trails,
                                              std::span<const Finding> detections, double now) {
  std::vector<std::tuple<int, double, std::size_t, std::size_t>> pairs;
  for (std::size_t trail = 0; trail < trails.size(); ++trail) {
    for (std::size_t found = 0; found < detections.size(); ++found) {
      const double apart = trails[trail].spot().distance(Spot::of(detections[found].box));
      if (apart < kReach) pairs.emplace_back(rank_of(trails[trail], now), apart, trail, found);
    }
  }
  std::ranges::sort(pairs);
  std::vector<std::optional<std::size_t>> matches(detections.size());
  std::vector<bool> taken(trails.size());
  for (const auto& [rank, apart, trail, found] : pairs) {
    if (taken[trail] || matches[found]) continue;
    taken[trail] = true;
    matches[found] = trail;
  }
  return matches;
}

}  // namespace haar::track
