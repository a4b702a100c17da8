#include "detector/group/group.hpp"

#include <algorithm>
#include <cstdint>
#include <format>
#include <haardetect/error.hpp>
#include <limits>
#include <string>
#include <tuple>

#include "kernels/rounding.hpp"

namespace haar {
namespace {

class Mean {
 public:
  void add(const Detection& hit) {
    x_ += hit.box.x;
    y_ += hit.box.y;
    width_ += hit.box.width;
    height_ += hit.box.height;
    score_ = std::max(score_, hit.score);
    ++count_;
  }

  [[nodiscard]] Detection detection() const {
    const float share = 1 / static_cast<float>(count_);
    const auto mean = [&](std::int64_t sum) { return round_to_int(static_cast<float>(sum) * share); };
    return {{mean(x_), mean(y_), mean(width_), mean(height_)}, count_, score_};
  }

 private:
  std::int64_t x_ = 0;
  std::int64_t y_ = 0;
  std::int64_t width_ = 0;
  std::int64_t height_ = 0;
  double score_ = std::numeric_limits<double>::lowest();
  int count_ = 0;
};

Box grown(const Box& box, double eps) {
  const int dx = round_to_int(std::clamp(eps * box.width, -kMaxMargin, kMaxMargin));
  const int dy = round_to_int(std::clamp(eps * box.height, -kMaxMargin, kMaxMargin));
  return {box.x - dx, box.y - dy, box.width + 2 * dx, box.height + 2 * dy};
}

bool contains(const Box& outer, const Box& inner) {
  return inner.x >= outer.x && inner.y >= outer.y && inner.x + inner.width <= outer.x + outer.width &&
         inner.y + inner.height <= outer.y + outer.height;
}

// Marks the groups that lie within a stronger one.
std::vector<bool> find_nested(const std::vector<Detection>& groups, double eps) {
  // Top left corners by band of rows and then by column, so that a group looks only at those it covers.
  constexpr int kBandShift = 7;
  std::vector<std::tuple<int, int, std::size_t>> corners;
  corners.reserve(groups.size());
  int slack = 0;  // A box with a negative side counts as within even if it starts that much further on.
  for (const Detection& group : groups) {
    corners.emplace_back(group.box.y >> kBandShift, group.box.x, corners.size());
    slack = std::max({slack, -group.box.width, -group.box.height});
  }
  std::ranges::sort(corners);

  std::vector<bool> is_nested(groups.size());
  for (const Detection& outer : groups) {
    const Box reach = grown(outer.box, eps);
    const int last_band =
        std::min((reach.y + reach.height + slack) >> kBandShift, std::get<0>(corners.back()));
    for (int band = std::max(reach.y >> kBandShift, std::get<0>(corners.front())); band <= last_band;
         ++band) {
      const std::tuple first(band, reach.x, 0UZ);
      const std::tuple end(band, reach.x + reach.width + slack, groups.size());
      for (auto at = std::ranges::lower_bound(corners, first); at != corners.end() && *at < end; ++at) {
        const std::size_t index = std::get<2>(*at);
        const Detection& inner = groups[index];
        const bool is_weaker = inner.neighbors < 3 || outer.neighbors > inner.neighbors;
        if (&inner != &outer && is_weaker && contains(reach, inner.box)) is_nested[index] = true;
      }
    }
  }
  return is_nested;
}

}  // namespace

std::vector<Detection> mean_of_each_label(std::span<const Detection> hits, std::span<const int> labels) {
  std::vector<Mean> means;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (labels[i] == std::ssize(means)) means.emplace_back();
    means[labels[i]].add(hits[i]);
  }
  std::vector<Detection> groups(means.size());
  std::ranges::transform(means, groups.begin(), &Mean::detection);
  return groups;
}

std::vector<Detection> group_hits(std::span<const Detection> hits, int min_neighbors, double eps) {
  std::vector<Detection> groups = mean_of_each_label(hits, label_components(hits, eps));
  std::erase_if(groups, [&](const Detection& group) { return group.neighbors <= min_neighbors; });
  const std::vector<bool> is_nested = find_nested(groups, eps);
  std::vector<Detection> kept;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!is_nested[i]) kept.push_back(groups[i]);
  }
  return kept;
}

std::vector<Detection> group_boxes(std::vector<Detection> hits, int min_neighbors, double eps) {
  for (Detection& hit : hits) {
    const auto [least, most] = std::minmax({hit.box.x, hit.box.y, hit.box.width, hit.box.height});
    if (least < -kMaxCoordinate || most > kMaxCoordinate) {
      throw ArgumentError(std::format("a box to group has a value beyond the limit of {}", kMaxCoordinate));
    }
    hit.neighbors = 1;
  }
  return min_neighbors > 0 ? group_hits(hits, min_neighbors, eps) : hits;
}

}  // namespace haar
