// The command line of opencv_traincascade.
#pragma once

#include <span>
#include <string>

#include "apps/haartrain/command.hpp"

namespace haar::apps {

bool has_old_flags(std::span<const std::string> words);

/// Throws for a flag that is unknown or cannot be honoured.
TrainCommand parse_old_flags(std::span<const std::string> words);

}  // namespace haar::apps
