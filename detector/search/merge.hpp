#pragma once

#include <vector>

#include "detector/search/plan.hpp"

namespace haar::search {

// A raw hit or a group of hits, and how much it weighs against others, counted in neighbours.
struct Claim : Detection {
  double strength = 0;
  const Pose* pose = nullptr;
};

// Groups the raw hits of one pose, and keeps the groups that are stronger than `min_neighbors`.
[[nodiscard]] std::vector<Claim> group_claims(std::vector<Claim> hits, int min_neighbors);

// Keeps the strongest claim to each object, the earlier on a tie, in the order given. Two claims are to one
// object if the centre of either lies in the other, unless their cascades differ and one is over twice as
// wide: an eye is not its face.
void keep_strongest(std::vector<Claim>& claims);

}  // namespace haar::search
