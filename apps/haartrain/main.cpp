// haartrain: trains a cascade from labelled photos.

#include <algorithm>
#include <cmath>
#include <format>
#include <haardetect/error.hpp>
#include <map>
#include <optional>

#include "apps/common/console.hpp"
#include "apps/common/interrupt.hpp"
#include "apps/common/stopwatch.hpp"
#include "apps/common/text.hpp"
#include "apps/haarscore/sheet.hpp"
#include "apps/haartrain/cascade_file.hpp"
#include "apps/haartrain/closing.hpp"
#include "apps/images/codecs.hpp"

namespace haar::apps {
namespace {

std::string clock_text(double seconds) {
  const long whole = std::lround(seconds);
  return std::format("{}:{:02}", whole / 60, whole % 60);
}

class StageLines {
 public:
  std::string line_for(const StageReport& report) {
    const double seconds = watch_.seconds();
    // The pace is measured from the first stage on, which leaves out the start and any resumed stages.
    if (!first_) first_ = {seconds, report.done};
    const double advance = report.done - first_->done;
    const std::string left =
        advance < kLeastAdvance
            ? ""
            : ", about " + clock_text((seconds - first_->seconds) * (1 - report.done) / advance) + " left";
    return std::format(
        "Stage {:2}: {:4} nodes, keeps {:5.1f}% of the objects and {:.1e} of the background; {}{}\n",
        report.stages, report.nodes, 100 * report.recall, report.pass_rate, clock_text(seconds), left);
  }

  [[nodiscard]] double seconds() const { return watch_.seconds(); }

 private:
  struct Moment {
    double seconds;
    double done;
  };
  static constexpr double kLeastAdvance = 0.01;

  Stopwatch watch_;
  std::optional<Moment> first_;
};

// Ctrl-C stops the trainer, and ends the program once the finished stages are written and named.
TrainedCascade train_into(CascadeFile& file, const TrainCommand& command, const TrainingPhotos& photos) {
  const TrainingSet set{photos.labels, [&](std::size_t photo, const TrainingSet::Reader& read) {
                          read(open_photo(photos.entries[photo]).picture.view());
                        }};
  StageLines lines;
  const TrainingObserver observer{[&](const StageReport& report) {
                                    file.write(report.xml);
                                    print(lines.line_for(report));
                                  },
                                  interrupted};
  const Uninterrupted until_written;
  TrainedCascade trained = train(set, command.options, observer);
  if (trained.xml.empty()) {
    tell("stopped before the first stage, so nothing was written");
    return trained;
  }
  file.write(trained.xml);
  const Cascade cascade = Cascade::from_file(command.output);
  print(std::format("{}\nWrote {}: {} stages, window {}x{}, in {} on {}\n", describe(trained.ending),
                    one_line(command.output), cascade.stage_count(), cascade.window().width,
                    cascade.window().height, clock_text(lines.seconds()), to_string(trained.backend)));
  if (trained.ending == Ending::stopped) {
    tell(command.options.classic ? "run the command again to go on" : "add --resume to the command to go on");
  }
  return trained;
}

// The library's messages start with the names of its own fields.
std::string with_option_name(const std::string& message) {
  const std::map<std::string, std::string> options = {{"false_rate", "--false-rate"},
                                                      {"max_nodes", "--max-nodes"},
                                                      {"memory_mb", "--memory"},
                                                      {"strength", "--vary"}};
  const auto option = options.find(message.substr(0, message.find(' ')));
  return option == options.end() ? message : option->second + message.substr(option->first.size());
}

void run(TrainCommand command) {
  prepare_codecs(1);
  check_sheet(command.sheet, command.force);
  CascadeFile file(command);
  command.options.resume = file.start();
  const int threads = Detector(Cascade(), command.options.settings).threads();
  const TrainingPhotos photos = read_training_photos(command, threads);
  const auto backgrounds = std::ranges::count_if(photos.labels, &Labels::has_background);
  print(std::format("Objects: {}; photos with background: {}; crops: {}\n", photos.objects(), backgrounds,
                    std::ssize(photos.labels) - backgrounds));
  try {
    report_on_cascade(command, photos, train_into(file, command, photos).held_out);
  } catch (const CascadeError& error) {
    throw Failure("cannot go on from {}: {}", command.output, error.what());
  } catch (const ArgumentError& error) {
    throw Failure("{}", with_option_name(error.what()));
  }
}

}  // namespace
}  // namespace haar::apps

int main(int argc, char** argv) {
  haar::apps::run_program([&] {
    if (const auto command = haar::apps::parse_train_command(argc, argv)) haar::apps::run(*command);
    return 0;
  });
}
