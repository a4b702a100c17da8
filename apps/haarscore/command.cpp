#include "apps/haarscore/command.hpp"

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/labels/data_options.hpp"

namespace haar::apps {
namespace {

constexpr const char* kScoreFooter = R"(Examples:
  haarscore --cascade cars.xml DATA                    recall, false boxes and the best --min-neighbors
  haarscore --cascade cars.xml DATA --plot curve.svg   draw found against false
  haarscore --cascade cars.xml --negatives scenes      count the boxes where there is no car

Exit status: 0 if every photo was scored, and 2 if not.)";

}  // namespace

std::optional<ScoreCommand> parse_score_command(int argc, char** argv) {
  ScoreCommand command;
  CLI::App app("Measures how well a cascade finds the objects in labelled photos.", "haarscore");
  app.footer(kScoreFooter);
  add_data_options(app, command.data);
  app.add_option("--iou", command.overlap, "The overlap with which a box matches a label (0.4)");
  add_choice(app, "--format", command.format,
             {{"text", Format::text}, {"json", Format::json}, {"csv", Format::csv}},
             "text, json or csv (text)");
  add_output(app, "--plot", command.plot, "Draw found objects against false boxes")->type_name("FILE.svg");
  add_sheet_option(app, command.sheet);
  app.add_flag("--force", command.force, "Replace a file that haarscore did not write");
  if (!parse(app, command.search, argc, argv)) return std::nullopt;

  if (command.data.data.empty() && command.data.negatives.empty()) {
    throw Failure("name the labelled photos; see haarscore --help");
  }
  const bool overlap_is_share = command.overlap > 0 && command.overlap <= 1;
  if (!overlap_is_share) throw Failure("--iou is a share above 0 and up to 1, such as 0.5");
  if (!command.plot.empty() && extension_of(command.plot) != ".svg") {
    throw Failure("--plot writes SVG, so the name must end with .svg");
  }
  if (!command.plot.empty() && command.data.data.empty()) throw Failure("--plot needs labelled objects");
  return command;
}

}  // namespace haar::apps
