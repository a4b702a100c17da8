// haarscore: measures a cascade on labelled photos.

#include <algorithm>
#include <format>

#include "apps/common/console.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/haarscore/command.hpp"
#include "apps/haarscore/plot.hpp"
#include "apps/haarscore/report.hpp"
#include "apps/haarscore/sheet.hpp"
#include "apps/images/codecs.hpp"
#include "apps/labels/files.hpp"

namespace haar::apps {
namespace {

// Whole photos whose labels are elsewhere would otherwise get a poor score without a cause.
void tell_of_crops(const std::vector<Entry>& entries) {
  const auto crops = std::ranges::count_if(
      entries, [](const Entry& entry) { return !entry.annotation.has_background && !entry.held.memory; });
  if (crops == 0) return;
  tell(std::format("found no labels for {} of {} images, and took each as a crop that the object fills",
                   crops, entries.size()));
}

void run(ScoreCommand command) {
  prepare_codecs(1);
  if (!command.plot.empty()) {
    check_replaceable(command.plot, command.force,
                      [](const auto& path) { return has_mark(path, kPlotMark); });
  }
  check_sheet(command.sheet, command.force);
  const Scorer scorer(command.search, command.overlap);
  command.data.sample_size = scorer.window();
  command.data.outputs = {command.plot, command.sheet};
  const std::vector<Entry> entries = read_data(command.data);
  const Score score = scorer.score(entries);
  tell_of_crops(entries);
  print(report_of(score, entries, command.format));
  if (!command.plot.empty()) write_whole_file(command.plot, plot_of(score));
  if (!command.sheet.empty()) save_sheet(score, entries, command.sheet, command.force);
}

}  // namespace
}  // namespace haar::apps

int main(int argc, char** argv) {
  haar::apps::run_program([&] {
    if (const auto command = haar::apps::parse_score_command(argc, argv)) haar::apps::run(*command);
    return 0;
  });
}
