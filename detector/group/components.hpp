#pragma once

#include <haardetect/types.hpp>
#include <span>
#include <vector>

namespace haar {

// For each hit, the number of its connected component, counted in order of first appearance. Two hits
// are connected when each pair of edges differs by at most a fifth of the smaller hit's mean side.
// Any order gives the right answer; hits listed by size and then by row take near-linear time.
[[nodiscard]] std::vector<int> label_components(std::span<const Detection> hits);

}  // namespace haar
