#include "apps/haartrain/training_photos.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <numeric>
#include <ranges>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/haartrain/cutouts.hpp"
#include "apps/labels/pixels.hpp"

namespace haar::apps {
namespace {

// Labelled photos are decoded to check their boxes. This many bytes of them stay, and are not decoded again.
constexpr std::size_t kHeldBytes = 256UZ << 20;
constexpr std::size_t kSomeBackgrounds = 24;
constexpr std::size_t kPastedCopies = 500;
constexpr Size kPastingGround = {640, 480};

std::vector<Entry> read_entries(const TrainCommand& command) {
  if (command.old_vec.empty()) return read_data(command.data);
  const Size window = command.options.window;
  std::vector<Entry> entries = read_vec(command.old_vec, window);
  if (const Size size = size_of(entries.front().held); size != window) {
    throw Failure("{}: its samples are {}x{}, but -w and -h say {}x{}", command.old_vec, size.width,
                  size.height, window.width, window.height);
  }
  std::ranges::move(read_data(command.data), std::back_inserter(entries));
  return entries;
}

Labels check(Entry& entry, std::atomic<std::size_t>& held_bytes) {
  if (entry.annotation.boxes.empty()) {
    check_header(entry);
    return {};
  }
  const Photo photo = open_photo(entry);
  const std::size_t total = held_bytes += photo.picture.bytes();
  if (!entry.held.memory && total <= kHeldBytes) entry.held = copy_of(photo.picture);
  return labels_of(entry.annotation, size_of(photo));
}

// Each cut-out gives way to copies of it on pieces of background.
void paste_cutouts(TrainingPhotos& photos, const std::vector<std::optional<Cutout>>& cutouts,
                   std::uint64_t seed) {
  const std::size_t count = std::ranges::count_if(cutouts, &std::optional<Cutout>::has_value);
  if (count == 0) return;
  const std::vector<Photo> grounds = photos.some_backgrounds(kPastingGround);
  std::mt19937_64 random(seed);
  TrainingPhotos pasted{.entries = {}, .labels = {}, .has_pasted_copies = true};
  for (std::size_t i = 0; i < cutouts.size(); ++i) {
    if (!cutouts[i]) {
      pasted.entries.push_back(std::move(photos.entries[i]));
      pasted.labels.push_back(std::move(photos.labels[i]));
      continue;
    }
    for (std::size_t copy = 0; copy * count < kPastedCopies; ++copy) {
      const Entry& entry = pasted.entries.emplace_back(cutouts[i]->pasted_on(grounds, random));
      pasted.labels.push_back(labels_of(entry.annotation, size_of(entry.held)));
    }
  }
  photos = std::move(pasted);
}

}  // namespace

std::vector<Photo> TrainingPhotos::some_backgrounds(Size cover) const {
  std::vector<const Entry*> all;
  for (const auto [entry, label] : std::views::zip(entries, labels)) {
    if (label.has_background) all.push_back(&entry);
  }
  std::vector<Photo> some(std::min(all.size(), kSomeBackgrounds));
  for (std::size_t i = 0; i < some.size(); ++i) {
    const Photo photo = open_photo(*all[i * all.size() / some.size()]);
    const Size size = size_of(photo);
    const double zoom = std::max(1.0 * cover.width / size.width, 1.0 * cover.height / size.height);
    some[i] = in_colour(resized(photo, std::min(zoom, 1.0)));
  }
  return some;
}

std::size_t TrainingPhotos::objects() const {
  return std::accumulate(labels.begin(), labels.end(), 0UZ,
                         [](std::size_t sum, const Labels& one) { return sum + one.objects.size(); });
}

TrainingPhotos read_training_photos(const TrainCommand& command, int threads) {
  TrainingPhotos photos{.entries = read_entries(command), .labels = {}};
  photos.labels.resize(photos.entries.size());
  std::vector<std::optional<Cutout>> cutouts(photos.entries.size());
  std::atomic<std::size_t> held_bytes = 0;
  for_each_index(photos.entries.size(), threads, [&](std::size_t i) {
    photos.labels[i] = check(photos.entries[i], held_bytes);
    const Annotation& annotation = photos.entries[i].annotation;
    if (!annotation.has_background) cutouts[i] = Cutout::read(annotation.image);
  });
  if (photos.objects() == 0) throw Failure("the labels hold no object to learn from");
  if (std::ranges::none_of(photos.labels, &Labels::has_background)) {
    throw Failure(
        "every image is taken as a crop of the object, so there is no background to learn from; add "
        "--negatives with a folder of photos that do not show it");
  }
  paste_cutouts(photos, cutouts, command.options.seed);
  return photos;
}

}  // namespace haar::apps
