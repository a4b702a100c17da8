#include "apps/haardetect/command.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "apps/common/command_line.hpp"
#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/labels/files.hpp"

namespace haar::apps {
namespace {

constexpr const char* kPhotoFooter = R"(Examples:
  haardetect photo.jpg                       print "x y width height" for each face
  haardetect photo.jpg -o marked.jpg         draw the boxes
  haardetect --thorough photo.jpg            find more faces, more slowly
  haardetect --format json ~/Pictures        a JSON line for each photo of a library
  haardetect --crops faces --margin 0.3 .    save every face
  haardetect --files-without-face .          list the photos that show nobody
  haardetect --format yolo photos            write a label file beside each photo
  haardetect -q photo.jpg && echo a face     ask whether there is one

Exit status: 0 if every input was read, 2 if not or on a usage error, 1 if -q found no face.)";

void set_format(PhotoCommand& command, const std::string& name) {
  if (name == "json" || name == "csv") {
    command.format = name == "json" ? Format::json : Format::csv;
  } else if (name == "yolo" || name == "coco") {
    command.delivery = name == "yolo" ? Delivery::yolo : Delivery::coco;
  } else if (name != "text") {
    throw Failure("--format: '{}' is unknown; use text, json, csv, yolo or coco", name);
  }
}

void add_result_options(CLI::App& app, PhotoCommand& command) {
  std::vector<CLI::Option*> rivals = {
      add_parsed(app, "--format", "NAME", "text, json or csv; or yolo or coco, for labels (text)",
                 [&](const std::string& name) { set_format(command, name); })};
  const auto add_delivery = [&](const char* name, Delivery delivery, const char* help) {
    CLI::Option* option =
        app.add_flag_callback(name, [&command, delivery] { command.delivery = delivery; }, help);
    for (CLI::Option* rival : rivals) option->excludes(rival);
    rivals.push_back(option);
  };
  app.add_flag("-c,--center", command.center, "Print each face's center, as x y");
  add_delivery("-q,--quiet", Delivery::nothing, "Print no results; exit with 1 if there is no face");
  add_delivery("-l,--files-with-face", Delivery::names_with_face,
               "Print only the names of the photos with a face");
  add_delivery("-L,--files-without-face", Delivery::names_without_face,
               "Print only the names of the photos without one");
  app.add_flag("--null", command.null_ends_names,
               "Print those names exactly, each ended by a NUL, for xargs -0");
  app.add_flag("--best", command.best, "Keep only the face with the most neighbors");
  add_output(
      app, "--labels", command.labels,
      "The folder for yolo (the labels tree, or beside each photo), or the file for coco (standard output)")
      ->type_name("PATH");
  app.add_option("--class", command.classes,
                 "What a cascade finds, for crops, tags and labels; one for each cascade (from its name)")
      ->type_name("NAME")
      ->allow_extra_args(false);
}

void add_picture_options(CLI::App& app, PhotoCommand& command) {
  add_output(app, "-o,--output", command.output, "Write the marked picture, or a folder of them")
      ->type_name("PATH");
  CLI::Option* crops = add_output(app, "--crops", command.crops, "Save each face there")->type_name("FOLDER");
  app.add_option("--margin", command.margin, "Add this share of a face's size on each side of its crop (0)")
      ->needs(crops);
  app.add_option("--crop-size", command.crop_size, "Make each crop a square of so many pixels a side")
      ->type_name("N")
      ->needs(crops);
}

// An option counts unless it is known not to.
std::string deciding_options_of(const CLI::App& app) {
  const std::set<std::string> harmless = {"INPUT",
                                          "--files-from",
                                          "--format",
                                          "--center",
                                          "--quiet",
                                          "--files-with-face",
                                          "--files-without-face",
                                          "--null",
                                          "--labels",
                                          "--resume",
                                          "--force",
                                          "--stats",
                                          "--backend",
                                          "--threads"};
  std::string text;
  for (const CLI::Option* option : app.get_options()) {
    if (harmless.contains(option->get_name())) continue;
    for (std::string_view value : option->results()) {
      if (value.size() > 1 && value.ends_with('/')) value.remove_suffix(1);  // As a shell completes a folder.
      text += std::format(" {}={}", option->get_name(), value);
    }
  }
  return text;
}

void check_results(const PhotoCommand& command) {
  const Delivery delivery = command.delivery;
  if (command.center && (delivery != Delivery::boxes || command.format != Format::text)) {
    throw Failure("--center is for --format text only");
  }
  if (command.null_ends_names && delivery != Delivery::names_with_face &&
      delivery != Delivery::names_without_face) {
    throw Failure("--null is for --files-with-face and --files-without-face");
  }
  if (!command.labels.empty() && !command.writes_labels())
    throw Failure("--labels needs --format yolo or coco");
  if (command.writes_labels() && std::ranges::count(command.inputs, "-") > 0) {
    throw Failure("labels name their photos, so these must be files, and not standard input (-)");
  }
  if (command.best && command.search.biggest) throw Failure("choose one of --best and --biggest");
}

void check_pictures(const PhotoCommand& command, bool has_crop_size) {
  constexpr int kLargestCrop = 8192;
  const std::set<std::string> of_results = {".json", ".jsonl", ".csv", ".txt"};
  if (of_results.contains(extension_of(command.output)) && !is_folder(command.output)) {
    throw Failure("-o is for marked pictures; save the results with > {}", command.output);
  }
  const bool margin_is_share = command.margin >= 0 && command.margin <= 4;
  if (!margin_is_share) throw Failure("--margin is a share of the face's size, from 0 to 4, such as 0.3");
  if (has_crop_size && (command.crop_size < 1 || command.crop_size > kLargestCrop)) {
    throw Failure("--crop-size must be from 1 to {} pixels", kLargestCrop);
  }
}

}  // namespace

std::optional<PhotoCommand> parse_photo_command(int argc, char** argv) {
  PhotoCommand command;
  CLI::App app("Finds faces, or whatever a cascade was trained on, in photos.", "haardetect");
  app.footer(kPhotoFooter);
  app.add_option("INPUT", command.inputs, "Images, folders, or - for standard input")->type_name("");
  app.add_option("--files-from", command.list, "Take inputs from a list, one a line; - for standard input")
      ->type_name("LIST");
  add_result_options(app, command);
  add_picture_options(app, command);
  add_output(app, "--resume", command.resume,
             "Note each finished photo in this file, and do not search again those that it has")
      ->type_name("FILE");
  app.add_flag("--force", command.force,
               "Let pictures and labels replace files that are not their earlier results");
  app.add_flag("--stats", command.stats, "Print the backend and timings on standard error");
  if (!parse(app, command.search, argc, argv)) return std::nullopt;

  if (command.inputs.empty() && command.list.empty()) {
    throw Failure("name an image or a folder; see haardetect --help");
  }
  for (const std::string& path : {command.output, command.crops, command.labels, command.resume}) {
    if (path == "-") throw Failure("an output's name cannot be standard output (-); name a file or a folder");
  }
  check_results(command);
  check_pictures(command, app.count("--crop-size") > 0);
  command.deciding_options = deciding_options_of(app);
  return command;
}

}  // namespace haar::apps
