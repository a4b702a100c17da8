// A picture of the worst mistakes, which shows wrong labels and what the training photos lack.
#pragma once

#include <span>
#include <string>

#include "apps/haarscore/score.hpp"

namespace haar::apps {

/// Throws now what saving there would throw after the work. An empty name passes.
void check_sheet(const std::string& path, bool force);

/// The misses, framed in yellow, lie above the false boxes, framed in pink.
void save_sheet(const Score& score, std::span<const Entry> entries, const std::string& path, bool force);

}  // namespace haar::apps
