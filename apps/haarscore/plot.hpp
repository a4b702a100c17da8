#pragma once

#include <string>
#include <string_view>

#include "apps/haarscore/score.hpp"

namespace haar::apps {

/// The first line of every plot.
inline constexpr std::string_view kPlotMark = "<!-- Drawn by haarscore. -->";

/// An SVG file of found objects against false boxes, with the search's own setting and the best one marked.
std::string plot_of(const Score& score);

}  // namespace haar::apps
