#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/common/options.hpp"
#include "apps/haarcam/source.hpp"

namespace haar::apps {

enum class FrameFormat : std::uint8_t { none, json, mot };

struct CameraCommand {
  SearchOptions search;
  std::vector<Source> sources;
  std::optional<Size> size;
  std::optional<std::int64_t> max_frames;
  int every = 1;
  bool live = false;
  double reconnect_seconds = 30;
  bool no_window = false;
  FrameFormat format = FrameFormat::none;
  std::string output;
  int quality = 70;
  std::string summary;
  std::string crops;
  bool force = false;
  bool stats = false;
};

/// Gives nothing when it has answered the command itself, as for --help, and throws on a usage error.
std::optional<CameraCommand> parse_camera_command(int argc, char** argv);

}  // namespace haar::apps
