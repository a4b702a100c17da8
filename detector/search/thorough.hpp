// The thorough search: the raw hits of several nearby views, each weighed by how clearly it passed.
#pragma once

#include <haardetect/cascade.hpp>
#include <span>

#include "detector/search/merge.hpp"

namespace haar::search {

// How a view differs from the pose that it stands in for.
struct NearbyView {
  double tilt = 0;
  bool mirrored = false;
  bool enlarged = false;
  bool asks_second_opinion = false;
};

struct Thorough {
  std::span<const NearbyView> views;
  const char* second_opinion;  // A built-in cascade that makes different mistakes, or null.
  double border_share;  // Of the image's shorter side. A border lets windows reach objects at the edge.
  double neighbors_per_merit;  // Such that the default of 3 neighbours is the best threshold here too.

  [[nodiscard]] int border(const Pose& pose, Size image) const;
  // Sets the strength of raw hits, which a cascade found in a view of that zoom.
  void weigh(std::span<Claim> hits, const Cascade& cascade, double zoom) const;
};

[[nodiscard]] const Thorough& thorough_for(const Cascade& cascade);

}  // namespace haar::search
