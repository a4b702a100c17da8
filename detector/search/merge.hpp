#pragma once

#include <haardetect/search.hpp>
#include <vector>

namespace haar::search {

struct Claim {
  Finding finding;
  double strength;
};

// Keeps the strongest claim to each object, the earlier on a tie, in the order given. Two claims are to one
// object if the centre of either lies in the other, unless their cascades differ and one is over twice as
// wide: an eye is not its face.
void keep_strongest(std::vector<Claim>& claims);

}  // namespace haar::search
