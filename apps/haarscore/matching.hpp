#pragma once

#include <haardetect/train.hpp>
#include <span>
#include <vector>

namespace haar::apps {

inline constexpr double kDefaultOverlap = 0.4;

/// What went wrong in one photo, as indices.
struct Errors {
  std::vector<std::size_t> missed_objects;
  std::vector<std::size_t> false_boxes;
};

/// In order, each box takes the free object that it overlaps most, if their intersection over union is at
/// least `overlap`. Any other box is false, unless it lies on an ignored region or the photo is a crop.
Errors match(std::span<const Region> boxes, const Labels& labels, double overlap);

}  // namespace haar::apps
