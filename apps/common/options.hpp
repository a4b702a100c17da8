// The command lines of both programs.
#pragma once

#include <cstdint>
#include <haardetect/detector.hpp>
#include <optional>
#include <string>
#include <vector>

namespace haar::apps {

enum class Format : std::uint8_t { text, json, csv };

/// What to look for and where to run: the options that both programs take.
struct SearchOptions {
  std::vector<std::string> cascades = {std::string(kDefaultCascade)};
  std::vector<double> angles;
  bool mirror = false;
  bool thorough = false;
  std::vector<std::string> within;
  Options options;
  Settings settings;
  bool equalize = false;
  bool biggest = false;

  /// Whether results differ in what found them, or have parts, and so need more fields.
  [[nodiscard]] bool has_origins() const {
    return cascades.size() > 1 || !angles.empty() || mirror || !within.empty();
  }
};

struct PhotoCommand {
  SearchOptions search;
  std::vector<std::string> inputs;
  std::string list;
  Format format = Format::text;
  std::string output;
  std::string crops;
  double margin = 0;
  bool center = false;
  bool quiet = false;
  bool stats = false;
};

struct CameraCommand {
  SearchOptions search;
  std::string source = "0";
  std::optional<Size> size;
  std::optional<std::int64_t> max_frames;
  bool no_window = false;
  bool json = false;
  std::string output;
};

/// Each gives nothing when it has answered the command itself, as for --help, and throws on a usage error.
std::optional<PhotoCommand> parse_photo_command(int argc, char** argv);
std::optional<CameraCommand> parse_camera_command(int argc, char** argv);

}  // namespace haar::apps
