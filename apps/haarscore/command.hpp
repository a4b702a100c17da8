#pragma once

#include <optional>
#include <string>

#include "apps/common/options.hpp"
#include "apps/haarscore/matching.hpp"
#include "apps/labels/data.hpp"

namespace haar::apps {

struct ScoreCommand {
  DataOptions data = {.purpose = Purpose::scoring};
  SearchOptions search;
  double overlap = kDefaultOverlap;
  Format format = Format::text;
  std::string plot;
  std::string sheet;
  bool force = false;
};

/// Nothing if the command is answered already, as --help is.
std::optional<ScoreCommand> parse_score_command(int argc, char** argv);

}  // namespace haar::apps
