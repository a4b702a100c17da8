#pragma once

#include <span>
#include <string>

#include "apps/common/options.hpp"
#include "apps/haarscore/score.hpp"

namespace haar::apps {

/// A summary as text, everything as one JSON line, or the curve as CSV.
std::string report_of(const Score& score, std::span<const Entry> entries, Format format);

}  // namespace haar::apps
