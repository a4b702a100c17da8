#include "apps/common/options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <sstream>

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

constexpr const char* kPhotoFooter = R"(Examples:
  haardetect photo.jpg                       print "x y width height" for each face
  haardetect photo.jpg -o marked.jpg         draw the boxes
  haardetect --thorough photo.jpg            find more faces, more slowly
  haardetect --format json ~/Pictures        a JSON line for each photo of a library
  haardetect --crops faces --margin 0.3 .    save every face
  haardetect -q photo.jpg && echo a face     ask whether there is one

Exit status: 0 if every input was read, 2 if not or on a usage error, 1 if -q found no face.)";

constexpr const char* kCameraFooter = R"(Examples:
  haarcam                                       the first camera, in a window
  haarcam 1 --size 1280x720                     another camera, at that size
  haarcam talk.mkv --no-window -o out.mp4       a marked copy of a video
  haarcam talk.mkv --no-window --format json    a JSON line for each frame

Press h in the window to see its keys.)";

Size parse_size(const std::string& option, std::string_view text) {
  const auto side = [&](std::string_view digits) {
    int value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || value < 0) {
      throw Failure("{}: '{}' is not a size; write it as 80 or 640x480", option, text);
    }
    return value;
  };
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return {side(text), side(text)};
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

std::vector<double> parse_angles(std::string_view text) {
  std::vector<double> angles;
  std::istringstream words(std::string(text) + ',');
  for (std::string word; std::getline(words, word, ',');) {
    std::istringstream number(word);
    if (!(number >> angles.emplace_back()) || !(number >> std::ws).eof()) {
      throw Failure("--angles: '{}' is not a list of degrees; write it as -30,0,30", text);
    }
  }
  return angles;
}

// An option whose value goes to a function.
CLI::Option* add_parsed(CLI::App& app, const std::string& name, const std::string& value,
                        const std::string& help, const std::function<void(std::string)>& store) {
  return app.add_option(name)->type_name(value)->description(help)->each(store);
}

template <class Target>
void add_size(CLI::App& app, const std::string& name, Target& size, const std::string& help) {
  add_parsed(app, name, "N|WxH", help,
             [name, &size](const std::string& text) { size = parse_size(name, text); });
}

// Each use takes one word, so that the inputs after it stay inputs.
void add_names(CLI::App& app, const std::string& name, std::vector<std::string>& names,
               const std::string& help) {
  app.add_option(name, names, help)->type_name("NAME|FILE")->allow_extra_args(false);
}

void add_search_options(CLI::App& app, SearchOptions& search) {
  const std::string previous_group = app.option_defaults()->get_group();
  app.option_defaults()->group("Search");
  add_names(app, "--cascade", search.cascades,
            fmt::format("A built-in cascade or an XML file; may be repeated ({})", kDefaultCascade));
  app.add_flag("--thorough", search.thorough, "Find more faces, in about twelve times as long");
  add_parsed(app, "--angles", "LIST", "The tilts to look for, in degrees clockwise, as -30,0,30 (0)",
             [&](const std::string& text) { search.angles = parse_angles(text); });
  app.add_flag("--mirror", search.mirror, "Also search the mirror image, as a profile cascade needs");
  add_names(app, "--within", search.within, "Search inside each face with this cascade; may be repeated");
  app.add_option("--scale-factor", search.options.scale_factor, "From one size searched to the next (1.1)");
  app.add_option("--min-neighbors", search.options.min_neighbors, "A face needs more raw hits than this (3)");
  add_size(app, "--min-size", search.options.min_size, "The smallest face, in pixels");
  add_size(app, "--max-size", search.options.max_size, "The largest face, in pixels");
  app.add_flag("--equalize", search.equalize, "Equalize the histogram first");
  app.add_flag("--biggest", search.biggest, "Keep only the largest face");
  add_parsed(app, "--backend", "NAME", "Where to run: auto, cpu or cuda (auto)",
             [&](const std::string& name) { search.settings.backend = parse_backend(name); });
  app.add_option("--threads", search.settings.threads, "How many CPU threads to use (every core)");
  app.option_defaults()->group(previous_group);
}

std::string version_text(const std::string& program) {
  std::string text = fmt::format("{} {}\ncpu: {}", program, version(), cpu_instruction_set());
  const std::vector<std::string> gpus = cuda_devices();
  for (const std::string& gpu : gpus) text += "\ncuda: " + gpu;
  return gpus.empty() ? text + "\ncuda: none" : text;
}

std::string cascade_list() {
  std::string text;
  for (const std::string& name : Cascade::builtin_names()) text += name + '\n';
  return text;
}

// Adds the options that both programs share, and parses. False if the command is answered already.
bool parse(CLI::App& app, SearchOptions& search, int argc, char** argv) {
  app.get_formatter()->column_width(26);
  app.set_version_flag(
      "--version", [&] { return version_text(app.get_name()); }, "Print the version and the backends found");
  bool list = false;
  app.add_flag("--list-cascades", list, "Print the names of the built-in cascades");
  add_search_options(app, search);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answer) {
    std::ostringstream text;
    app.exit(answer, text);
    print(text.str());
    return false;
  } catch (const CLI::ParseError& error) {
    throw Failure("{}; see {} --help", error.what(), app.get_name());
  }
  if (list) print(cascade_list());
  return !list;
}

// An empty name, as from an unset shell variable, would silently write nothing.
CLI::Option* add_output(CLI::App& app, const std::string& name, std::string& path, const std::string& help) {
  return app.add_option(name, path, help)->check([](const std::string& value) {
    return std::string(value.empty() ? "the name is empty" : "");
  });
}

Format parse_format(const std::string& name) {
  if (name == "text") return Format::text;
  if (name == "json") return Format::json;
  if (name == "csv") return Format::csv;
  throw Failure("--format: '{}' is unknown; use text, json or csv", name);
}

}  // namespace

std::optional<PhotoCommand> parse_photo_command(int argc, char** argv) {
  PhotoCommand command;
  CLI::App app("Finds faces, or whatever a cascade was trained on, in photos.", "haardetect");
  app.footer(kPhotoFooter);
  app.add_option("INPUT", command.inputs, "Images, folders, or - for standard input")->type_name("");
  app.add_option("--files-from", command.list, "Take inputs from a list, one a line; - for standard input")
      ->type_name("LIST");
  CLI::Option* format = add_parsed(app, "--format", "NAME", "text, json or csv (text)",
                                   [&](const std::string& name) { command.format = parse_format(name); });
  CLI::Option* center = app.add_flag("-c,--center", command.center, "Print each face's center, as x y");
  app.add_flag("-q,--quiet", command.quiet, "Print no results; exit with 1 if there is no face")
      ->excludes(format, center);
  add_output(app, "-o,--output", command.output, "Write the marked picture, or a folder of them")
      ->type_name("PATH");
  CLI::Option* crops = add_output(app, "--crops", command.crops, "Save each face there")->type_name("FOLDER");
  app.add_option("--margin", command.margin, "Add this share of a face's size on each side of its crop (0)")
      ->needs(crops);
  app.add_flag("--stats", command.stats, "Print the backend and timings on standard error");
  if (!parse(app, command.search, argc, argv)) return std::nullopt;

  if (command.inputs.empty() && command.list.empty()) {
    throw Failure("name an image or a folder; see haardetect --help");
  }
  if (command.center && command.format != Format::text) throw Failure("--center is for --format text only");
  if (command.output == "-" || command.crops == "-") {
    throw Failure("pictures cannot go to standard output (-); name a file or a folder");
  }
  const bool margin_is_share = command.margin >= 0 && command.margin <= 4;
  if (!margin_is_share) throw Failure("--margin is a share of the face's size, from 0 to 4, such as 0.3");
  return command;
}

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
