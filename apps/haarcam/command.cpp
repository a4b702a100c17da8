#include "apps/haarcam/command.hpp"

#include "apps/common/command_line.hpp"
#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

constexpr const char* kCameraFooter = R"(Examples:
  haarcam                                       the first camera, in a window
  haarcam 1 --size 1280x720                     another camera, at that size
  haarcam talk.mkv --no-window -o out.mp4       a marked copy of a video
  haarcam talk.mkv --no-window --format json    a JSON line for each frame

Press h in the window to see its keys.)";

}  // namespace

std::optional<CameraCommand> parse_camera_command(int argc, char** argv) {
  CameraCommand command;
  CLI::App app("Finds and follows faces in a camera's picture, a video or a stream.", "haarcam");
  app.footer(kCameraFooter);
  app.add_option("SOURCE", command.source, "A camera number, a video file or a stream address (0)")
      ->type_name("");
  app.add_flag("--no-window", command.no_window, "Show nothing");
  add_parsed(app, "--format", "json", "Print a line for each frame", [&](const std::string& name) {
    if (name != "json") throw Failure("--format: '{}' is unknown; use json", name);
    command.json = true;
  });
  add_output(app, "-o,--output", command.output, "Write the marked video")->type_name("FILE");
  add_size(app, "--size", command.size, "Ask a camera for this size; scale other frames to fit it");
  app.add_option("--max-frames", command.max_frames, "Stop after this many frames");
  if (!parse(app, command.search, argc, argv)) return std::nullopt;

  constexpr int kLargestSide = 16'384;
  if (const auto& size = command.size; size && (std::min(size->width, size->height) < 2 ||
                                                std::max(size->width, size->height) > kLargestSide)) {
    throw Failure("--size must be from 2 to {} pixels a side", kLargestSide);
  }
  if (command.max_frames && *command.max_frames < 1) throw Failure("--max-frames must be at least 1");
  return command;
}

}  // namespace haar::apps
