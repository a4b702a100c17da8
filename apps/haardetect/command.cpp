#include "apps/haardetect/command.hpp"

#include "apps/common/command_line.hpp"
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
  app.add_flag("--force", command.force, "Let pictures replace files that are not their earlier results");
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

}  // namespace haar::apps
