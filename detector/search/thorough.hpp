// The thorough search: the raw hits of several nearby views, each weighed by how clearly it passed.
// docs/accuracy.md tells how its numbers were chosen.
#pragma once

#include <array>
#include <haardetect/cascade.hpp>
#include <optional>
#include <span>

#include "detector/search/merge.hpp"
#include "kernels/warp_arithmetic.hpp"

namespace haar::search {

inline constexpr std::array<double, 5> kThoroughTilts{0, -8, 8, -15, 15};

// Lets windows reach faces at the image's edge.
inline constexpr int kThoroughBorder = kernels::kWarpFringe;

// A cascade that makes different mistakes, to scan the mirror image of each view, if one is known.
[[nodiscard]] std::optional<Cascade> second_opinion_on(const Cascade& cascade);

// Sets the strength of a cascade's raw hits. The more views there are, the less each hit counts.
void weigh_hits(std::span<Claim> hits, const Cascade& cascade, int views);

}  // namespace haar::search
