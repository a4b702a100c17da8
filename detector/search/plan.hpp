// What a search looks for, before it knows an image.
#pragma once

#include <haardetect/search.hpp>
#include <span>
#include <vector>

namespace haar::search {

struct Thorough;

// One way that an object may appear.
struct Pose {
  int cascade;
  double angle;
  bool mirrored;
  bool enlarged = false;
  const Thorough* thorough = nullptr;
  std::vector<Pose> nearby = {};  // What a thorough search scans in its place.

  [[nodiscard]] std::span<const Pose> scanned() const { return nearby.empty() ? std::span(this, 1) : nearby; }
};

struct Plan {
  // Throws ArgumentError.
  explicit Plan(const SearchPlan& asked);

  std::vector<Cascade> cascades;  // Those for objects, then those for parts, then second opinions.
  int first_part = 0;
  int end_part = 0;
  std::vector<Pose> poses;  // The most upright come first, and so win ties.
};

}  // namespace haar::search
