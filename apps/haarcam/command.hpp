#pragma once

#include <optional>
#include <string>

#include "apps/common/options.hpp"

namespace haar::apps {

struct CameraCommand {
  SearchOptions search;
  std::string source = "0";
  std::optional<Size> size;
  std::optional<std::int64_t> max_frames;
  bool no_window = false;
  bool json = false;
  std::string output;
};

/// Gives nothing when it has answered the command itself, as for --help, and throws on a usage error.
std::optional<CameraCommand> parse_camera_command(int argc, char** argv);

}  // namespace haar::apps
