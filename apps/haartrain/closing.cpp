#include "apps/haartrain/closing.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "apps/common/console.hpp"
#include "apps/common/stopwatch.hpp"
#include "apps/haarscore/sheet.hpp"
#include "apps/labels/files.hpp"
#include "apps/labels/pixels.hpp"

namespace haar::apps {
namespace {

constexpr Size kFrame = {1920, 1080};

// Rows of background photos, as the time depends on how soon the cascade rejects the user's own scenes.
Photo frame_of(const std::vector<Photo>& photos) {
  Photo frame = blank_photo(kFrame.width, kFrame.height, Channels::rgb);
  std::size_t next = 0;
  for (int y = 0, height = 0; y < kFrame.height; y += height) {
    height = std::min(photos[next % photos.size()].picture.height, kFrame.height - y);
    for (int x = 0, width = 0; x < kFrame.width; x += width) {
      const Picture& source = photos[next++ % photos.size()].picture;
      width = std::min(source.width, kFrame.width - x);
      fill(frame.picture, {x, y, width, height}, source);
    }
  }
  return frame;
}

void report_speed(const Finder& finder, const TrainingPhotos& photos) {
  const Photo frame = frame_of(photos.some_backgrounds(kFrame));
  std::array<double, 3> seconds{};
  for (double& one : seconds) {
    const Stopwatch watch;
    std::ignore = finder.find(frame.picture);
    one = watch.seconds();
  }
  const std::string where =
      finder.backend() == Backend::cpu
          ? std::format("{} CPU thread{}", finder.threads(), finder.threads() == 1 ? "" : "s")
          : "the GPU";
  print(std::format("A 1920x1080 frame of these scenes takes {:.1f} ms on {}\n",
                    1000 * std::ranges::min(seconds), where));
}

void report_accuracy(const TrainCommand& command, const SearchOptions& search, const TrainingPhotos& photos,
                     std::span<const std::size_t> held_out) {
  const auto has_objects = [&](std::size_t photo) { return !photos.labels[photo].objects.empty(); };
  std::vector<Entry> entries;
  for (const std::size_t photo : held_out) entries.push_back(photos.entries[photo]);
  std::string_view title =
      photos.has_pasted_copies ? "Held out, with pasted copies of pictures that it learnt" : "Held out";
  if (std::ranges::none_of(held_out, has_objects)) {
    title = "No object could be held out, so test on other photos with haarscore. Learnt from";
    for (std::size_t photo = 0; photo < photos.entries.size(); ++photo) {
      if (has_objects(photo)) entries.push_back(photos.entries[photo]);
    }
  }
  const Score score = Scorer(search).score(entries);
  print(std::format("{}: {}", title, summary_of(score)));
  if (!command.sheet.empty()) save_sheet(score, entries, command.sheet, command.force);
}

}  // namespace

void report_on_cascade(const TrainCommand& command, const TrainingPhotos& photos,
                       std::span<const std::size_t> held_out) {
  SearchOptions search;
  search.cascades = {full_path(command.output)};  // A bare name could be that of a built-in cascade.
  search.settings = command.options.settings;
  if (!command.options.classic) report_accuracy(command, search, photos, held_out);
  report_speed(Finder(search), photos);
}

}  // namespace haar::apps
