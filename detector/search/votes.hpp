// The thorough search: several views of one pose, whose raw hits vote. docs/accuracy.md tells how its
// numbers were chosen.
#pragma once

#include <array>
#include <haardetect/detector.hpp>
#include <string_view>
#include <vector>

#include "cascade/tables.hpp"
#include "kernels/warp_arithmetic.hpp"

namespace haar::search {

inline constexpr std::array<double, 5> kThoroughTilts{0, -8, 8, -15, 15};

// Beside the default cascade, this one scans the mirror image of each view. They make different mistakes.
inline constexpr std::string_view kSecondOpinion = "frontalface_alt";

// Lets windows reach faces at the image's edge.
inline constexpr int kThoroughBorder = kernels::kWarpFringe;

// A raw hit and its vote, or a group of hits and all of theirs. Votes count in neighbours.
struct Voted {
  Detection detection;
  double votes;
};

// Weighs a cascade's raw hits, by how clearly they passed its last stage. The more views vote, the less
// each counts.
class Ballot {
 public:
  Ballot(const model::Tables& cascade, int views);

  [[nodiscard]] Voted cast(const Detection& hit) const;

 private:
  double view_share_;
  int window_width_;
  double threshold_;
  double spread_;  // How far the stage's sum varies, which makes cascades comparable.
};

// Groups the hits, and keeps the groups with more votes than `min_neighbors`.
[[nodiscard]] std::vector<Voted> count_votes(std::vector<Voted> hits, int min_neighbors);

}  // namespace haar::search
