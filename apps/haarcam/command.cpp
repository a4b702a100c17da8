#include "apps/haarcam/command.hpp"

#include <algorithm>
#include <span>

#include "apps/common/command_line.hpp"
#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

constexpr const char* kCameraFooter = R"(Examples:
  haarcam                                       the first camera, in a window
  haarcam 1 --size 1280x720 --every 10          another camera, on a small computer
  haarcam talk.mkv --no-window -o out.mp4       a marked copy of a video
  haarcam --no-window --format json *.mp4       a JSON line for each frame of each
  haarcam talk.mkv --no-window --crops faces    the best picture of each face

Press h in the window to see its keys.)";

void add_source_options(CLI::App& app, CameraCommand& command) {
  add_size(app, "--size", command.size, "Ask a camera for this size; scale other frames to fit it");
  app.add_option("--max-frames", command.max_frames, "Stop after this many frames of each source");
  app.add_option("--every", command.every, "Scan all of every Nth frame, and between them near faces (1)")
      ->type_name("N");
  app.add_flag("--live", command.live, "Drop frames to keep up, as for a camera");
  app.add_option("--reconnect", command.reconnect_seconds,
                 "How long to wait for a lost camera or stream; inf never gives up (30)")
      ->type_name("SECONDS");
}

void add_output_options(CLI::App& app, CameraCommand& command) {
  app.add_flag("--no-window", command.no_window, "Show nothing; several sources may then be given");
  add_parsed(app, "--format", "json|mot", "Print each frame's results", [&](const std::string& name) {
    if (name != "json" && name != "mot") throw Failure("--format: '{}' is unknown; use json or mot", name);
    command.format = name == "json" ? FrameFormat::json : FrameFormat::mot;
  });
  CLI::Option* output = add_output(app, "-o,--output", command.output,
                                   "Write the marked video, with its sound, as .mp4, .mov, .mkv or .avi");
  output->type_name("FILE");
  app.add_option("--quality", command.quality, "Of that video, from 1 to 100 (70)")->needs(output);
  add_output(app, "--summary", command.summary, "Write a CSV line for each face")->type_name("FILE");
  add_output(app, "--crops", command.crops, "Save the best picture of each face")->type_name("FOLDER");
  app.add_flag("--force", command.force, "Replace files that are not our results");
  app.add_flag("--stats", command.stats, "Tell the rate, the frames dropped and the decoder at the end");
}

void check(const CameraCommand& command) {
  constexpr int kLargestSide = 16'384;
  if (const auto& size = command.size; size && (std::min(size->width, size->height) < 2 ||
                                                std::max(size->width, size->height) > kLargestSide)) {
    throw Failure("--size must be from 2 to {} pixels a side", kLargestSide);
  }
  if (command.max_frames && *command.max_frames < 1) throw Failure("--max-frames must be at least 1");
  if (command.every < 1) throw Failure("--every must be at least 1");
  if (!(command.reconnect_seconds >= 0)) throw Failure("--reconnect must be 0 or more seconds");
  if (command.quality < 1 || command.quality > 100) throw Failure("--quality must be from 1 to 100");
  if (command.sources.size() > 1 && !command.no_window) throw Failure("several sources need --no-window");
  if (command.sources.size() > 1 && !command.output.empty()) throw Failure("-o takes one source");
  if (std::ranges::count(command.sources, "pipe:0", &Source::url) > 1) {
    throw Failure("standard input can be read only once");
  }
}

}  // namespace

std::optional<CameraCommand> parse_camera_command(int argc, char** argv) try {
  CameraCommand command;
  std::vector<std::string> words = {"0"};
  CLI::App app("Finds and follows faces in a camera's picture, a video or a stream.", "haarcam");
  app.footer(kCameraFooter);
  app.add_option("SOURCE", words, "A camera number, a video file, an address, or - for a pipe (0)")
      ->type_name("");
  add_source_options(app, command);
  add_output_options(app, command);
  if (!parse(app, command.search, argc, argv)) return std::nullopt;
  for (const std::string& word : words) command.sources.emplace_back(word);
  check(command);
  return command;
} catch (const std::runtime_error& error) {
  // An option that lacks its value takes the address after it, and the message quotes that.
  const auto is_secret = [](const std::string& word) { return without_secrets(word) != word; };
  if (std::ranges::none_of(std::span(argv, argc), is_secret)) throw;
  throw Failure("{}", without_secrets(error.what()));
}

}  // namespace haar::apps
