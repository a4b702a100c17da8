#pragma once

#include <haardetect/detection.hpp>
#include <span>
#include <vector>

namespace haar {

inline constexpr double kDetectorEps = 0.2;
// No sum of a few coordinates and one margin leaves 32 bits.
inline constexpr int kMaxCoordinate = 100'000'000;
inline constexpr double kMaxMargin = 5.0 * kMaxCoordinate;

// For each hit, the number of its connected component, counted in order of first appearance. Two hits
// are connected when each pair of edges differs by at most `eps` of the smaller hit's mean side.
// Any order gives the right answer; hits listed by size and then by row take near-linear time.
[[nodiscard]] std::vector<int> label_components(std::span<const Detection> hits, double eps = kDetectorEps);

}  // namespace haar
