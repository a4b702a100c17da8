#include "detector/search/merge.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <ranges>
#include <tuple>
#include <utility>

#include "detector/group/components.hpp"
#include "detector/group/group.hpp"
#include "detector/search/view.hpp"

namespace haar::search {
namespace {

// Doubled, so that they are whole.
std::int64_t centre_x(const Box& box) { return std::int64_t{2} * box.x + box.width; }
std::int64_t centre_y(const Box& box) { return std::int64_t{2} * box.y + box.height; }

bool holds_centre(const Box& box, Turn turn, const Box& other) {
  const std::int64_t dx = centre_x(other) - centre_x(box);
  const std::int64_t dy = centre_y(other) - centre_y(box);
  return std::abs(dx * turn.cosine + dy * turn.sine) < std::int64_t{box.width} * kernels::kViewUnit &&
         std::abs(dy * turn.cosine - dx * turn.sine) < std::int64_t{box.height} * kernels::kViewUnit;
}

bool could_be_one_object(const Claim& a, const Claim& b) {
  return a.pose->cascade == b.pose->cascade ||
         std::max(a.box.width, b.box.width) <= 2 * std::min(a.box.width, b.box.width);
}

template <class Compare, class Key>
std::vector<std::size_t> indices_by(std::size_t count, Compare compare, Key key) {
  std::vector<std::size_t> indices(count);
  std::ranges::iota(indices, 0);
  std::ranges::stable_sort(indices, compare, key);
  return indices;
}

// For each claim, the others to the same object. Each looks only at the columns that it could reach.
std::vector<std::vector<std::size_t>> find_rivals(const std::vector<Claim>& claims) {
  const auto column_of = [&](std::size_t i) { return centre_x(claims[i].box); };
  const std::vector<std::size_t> by_column = indices_by(claims.size(), std::less(), column_of);
  std::vector<std::vector<std::size_t>> rivals(claims.size());
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const Claim& one = claims[i];
    const Turn turn(one.pose->angle);
    const int reach = one.box.width + one.box.height;
    for (auto at = std::ranges::lower_bound(by_column, column_of(i) - reach, {}, column_of);
         at != by_column.end() && column_of(*at) <= column_of(i) + reach; ++at) {
      const Claim& other = claims[*at];
      if (*at == i || !holds_centre(one.box, turn, other.box) || !could_be_one_object(one, other)) continue;
      rivals[i].push_back(*at);
      rivals[*at].push_back(i);
    }
  }
  return rivals;
}

}  // namespace

std::vector<Claim> group_claims(std::vector<Claim> hits, int min_neighbors) {
  std::ranges::stable_sort(
      hits, {}, [](const Claim& hit) { return std::tuple(hit.box.width, hit.box.height, hit.box.y); });
  const std::vector<Detection> plain(hits.begin(), hits.end());
  const std::vector<int> labels = label_components(plain);

  std::vector<Claim> groups;
  for (const Detection& mean : mean_of_each_label(plain, labels)) groups.push_back({mean, 0, hits[0].pose});
  for (const auto [hit, label] : std::views::zip(hits, labels)) groups[label].strength += hit.strength;
  for (Claim& group : groups) group.neighbors = static_cast<int>(std::ceil(group.strength));
  std::erase_if(groups, [&](const Claim& group) { return group.neighbors <= min_neighbors; });
  return groups;
}

void keep_strongest(std::vector<Claim>& claims) {
  const std::vector<std::vector<std::size_t>> rivals = find_rivals(claims);
  std::vector<bool> is_kept(claims.size());
  const auto strength_of = [&](std::size_t i) { return claims[i].strength; };
  for (const std::size_t i : indices_by(claims.size(), std::greater(), strength_of)) {
    is_kept[i] = std::ranges::none_of(rivals[i], [&](std::size_t rival) { return is_kept[rival]; });
  }
  std::vector<Claim> kept;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (is_kept[i]) kept.push_back(claims[i]);
  }
  claims = std::move(kept);
}

}  // namespace haar::search
