#include "detector/search/plan.hpp"

#include <algorithm>
#include <cmath>
#include <haardetect/error.hpp>
#include <utility>

#include "detector/search/thorough.hpp"

namespace haar::search {
namespace {

// Each once, the most upright first.
std::vector<double> checked_angles(std::vector<double> angles) {
  if (angles.empty()) return {0};
  for (double& angle : angles) {
    if (!std::isfinite(angle))
      throw ArgumentError("angles must be numbers of degrees, such as -30, 0 and 30");
    angle = std::remainder(angle, 360) + 0.0;  // The sum turns -0 into 0.
    if (angle == -180) angle = 180;
  }
  std::ranges::sort(angles, {}, [](double angle) { return std::pair(std::abs(angle), angle); });
  angles.erase(std::ranges::unique(angles).begin(), angles.end());
  return angles;
}

void add_nearby_poses(Plan& plan, int cascade) {
  const Thorough& thorough = thorough_for(plan.cascades[cascade]);
  const auto second = static_cast<int>(plan.cascades.size());
  if (thorough.second_opinion) plan.cascades.push_back(Cascade::builtin(thorough.second_opinion));
  for (Pose& pose : plan.poses) {
    if (pose.cascade != cascade) continue;
    pose.thorough = &thorough;
    for (const NearbyView& view : thorough.views) {
      pose.nearby.push_back({view.asks_second_opinion ? second : cascade, pose.angle + view.tilt,
                             pose.mirrored != view.mirrored, view.enlarged});
    }
  }
}

}  // namespace

Plan::Plan(const SearchPlan& asked)
    : cascades(asked.cascades.empty() ? std::vector<Cascade>(1) : asked.cascades),
      first_part(static_cast<int>(cascades.size())),
      end_part(first_part + static_cast<int>(asked.within.size())) {
  cascades.append_range(asked.within);
  for (const double angle : checked_angles(asked.angles)) {
    for (int side = 0; side < (asked.mirror ? 2 : 1); ++side) {
      for (int cascade = 0; cascade < first_part; ++cascade) poses.push_back({cascade, angle, side == 1});
    }
  }
  for (int cascade = 0; asked.thorough && cascade < first_part; ++cascade) add_nearby_poses(*this, cascade);
}

}  // namespace haar::search
