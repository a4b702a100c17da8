#pragma once

#include <optional>
#include <string>

#include "apps/common/options.hpp"

namespace haar::apps {

struct PhotoCommand {
  SearchOptions search;
  std::vector<std::string> inputs;
  std::string list;
  Format format = Format::text;
  std::string output;
  std::string crops;
  double margin = 0;
  bool force = false;
  bool center = false;
  bool quiet = false;
  bool stats = false;
};

/// Gives nothing when it has answered the command itself, as for --help, and throws on a usage error.
std::optional<PhotoCommand> parse_photo_command(int argc, char** argv);

}  // namespace haar::apps
