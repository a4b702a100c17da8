#include "apps/haartrain/command.hpp"

#include <format>

#include "apps/common/console.hpp"
#include "apps/haartrain/old_flags.hpp"
#include "apps/labels/data_options.hpp"
#include "apps/labels/files.hpp"

namespace haar::apps {
namespace {

constexpr const char* kTrainFooter = R"(Examples:
  haartrain DATA -o cars.xml                          labelled photos; the rest of each is background
  haartrain crops --negatives scenes -o logo.xml      a folder of crops, or a single picture
  haartrain DATA -o cars.xml --resume                 go on after Ctrl-C
  haartrain -data DIR -vec F -bg F -numPos 500 ...    take the place of opencv_traincascade

Exit status: 0 if the cascade was written, and 2 on an error.)";

void add_cascade_options(CLI::App& app, TrainingOptions& options) {
  app.option_defaults()->group("The cascade");
  add_choice(app, "--features", options.features,
             {{"haar", Features::haar}, {"haar-tilted", Features::haar_tilted}, {"lbp", Features::lbp}},
             "haar, haar-tilted (also turned rectangles) or lbp (haar)");
  add_size(app, "--window", options.window, "The smallest object to find, in pixels (from the boxes)");
  app.add_option("--depth", options.depth,
                 "Of the deepest trees; 1 gives stumps, as OpenMV needs (by the number of objects)");
  app.add_option("--speed", options.speed,
                 "From 0.1 to 10; above 1 it rejects sooner, and finds a little less (1)");
  app.add_option("--false-rate", options.false_rate,
                 std::format("The share of background windows that may pass ({})", options.false_rate));
  app.add_option("--max-nodes", options.max_nodes, "The size at which it ends (by the number of objects)");
}

void add_augmentation_options(CLI::App& app, Augmentation& augmentation) {
  app.option_defaults()->group("Varying the examples");
  app.add_flag("--mirror", augmentation.mirror,
               "Also learn their mirror images, which would spoil lettering");
  app.add_option("--turn", augmentation.turn,
                 std::format("The standard deviation of their tilt, in degrees ({})", augmentation.turn));
  app.add_option("--vary", augmentation.strength,
                 "Scales the changes of place, size, light and blur; 0 turns them off (1)");
}

void add_run_options(CLI::App& app, TrainingOptions& options) {
  app.option_defaults()->group("The run");
  app.add_option("--effort", options.effort, "Scales the samples and features that a stage tries (1)");
  app.add_option("--seed", options.seed, "One seed gives the same file everywhere (0)");
  app.add_option(
      "--memory", options.memory_mb,
      std::format("Megabytes for background photos; more of them take turns ({})", options.memory_mb));
  add_parsed(app, "--backend", "NAME", "auto, cpu or cuda (auto)",
             [&](const std::string& name) { options.settings.backend = parse_backend(name); });
  app.add_option("--device", options.settings.device, "The number of the GPU (0)");
  app.add_option("--threads", options.settings.threads, "How many CPU threads to use (every core)");
}

}  // namespace

std::optional<TrainCommand> parse_train_command(int argc, char** argv) {
  if (const std::vector<std::string> words(argv + 1, argv + argc); has_old_flags(words)) {
    return parse_old_flags(words);
  }
  TrainCommand command;
  CLI::App app("Trains a cascade for your own object, which OpenCV runs too.", "haartrain");
  app.footer(kTrainFooter);
  add_data_options(app, command.data);
  add_output(app, "-o,--output", command.output,
             "The cascade, rewritten after each stage; an earlier one is kept as .previous")
      ->type_name("FILE");
  app.add_flag("--resume", command.resume,
               "Add stages to the output, which fixes the window and the features");
  add_sheet_option(app, command.sheet);
  app.add_flag("--force", command.force, "Replace a file that haartrain did not write");
  add_cascade_options(app, command.options);
  add_augmentation_options(app, command.options.augmentation);
  add_run_options(app, command.options);
  if (!parse(app, argc, argv)) return std::nullopt;

  if (command.data.data.empty()) throw Failure("name the labelled photos or crops; see haartrain --help");
  if (command.output.empty() || command.output == "-") {
    throw Failure("name the cascade's file, as in -o object.xml");
  }
  if (command.output.ends_with('/') || is_folder(command.output)) {
    throw Failure("-o needs a file name, not a folder, as in -o {}",
                  (std::filesystem::path(command.output) / "object.xml").string());
  }
  command.data.sample_size = command.options.window;
  command.data.outputs = {command.output, command.sheet};
  return command;
}

}  // namespace haar::apps
