#include "apps/haarscore/score.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <mutex>
#include <ranges>
#include <tuple>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/common/turned_box.hpp"
#include "apps/labels/pixels.hpp"

namespace haar::apps {
namespace {

// Windows must fit all around an object for it to gather neighbours, so a crop is enlarged and given a rim.
constexpr double kLeastWindowsPerCrop = 2;
constexpr double kRimShare = 0.3;

// A stricter search only drops boxes, so the loosest one that groups gives the whole curve.
SearchOptions with_every_box(SearchOptions search, int min_neighbors) {
  search.biggest = false;
  search.options.min_neighbors = min_neighbors;
  return search;
}

void add(Tally& sum, const Tally& tally) {
  sum.min_neighbors = tally.min_neighbors;
  sum.found += tally.found;
  sum.false_boxes += tally.false_boxes;
}

void add(Score& sum, const Score& score) {
  sum.photos += score.photos;
  sum.backgrounds += score.backgrounds;
  add(sum.tally, score.tally);
  sum.curve.objects += score.curve.objects;
  const std::vector<Tally>& tallies = score.curve.tallies;
  sum.curve.tallies.resize(std::max(sum.curve.tallies.size(), tallies.size()));
  for (auto [total, tally] : std::views::zip(sum.curve.tallies, tallies)) add(total, tally);
  sum.misses.append_range(score.misses);
  sum.false_boxes.append_range(score.false_boxes);
}

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  return std::format("{} {}", count, count == 1 ? one : many);
}

std::string describe(const Tally& tally, const Score& score) {
  const std::string found = std::format("found {} of {} ({:.1f}%)", tally.found, score.curve.objects,
                                        100 * score.curve.recall(tally));
  std::string wrong = counted(tally.false_boxes, "false box", "false boxes");
  if (score.curve.objects == 0) return wrong;
  return score.backgrounds == 0 ? found : found + ", " + wrong;
}

}  // namespace

Scorer::Scorer(const SearchOptions& search, double overlap)
    : search_(search),
      overlap_(overlap),
      grouped_(with_every_box(search, 1)),
      window_(Cascade::load(search.cascades.front()).window()) {
  if (search.options.min_neighbors < 1) raw_.emplace(with_every_box(search, search.options.min_neighbors));
}

std::vector<Scorer::Hit> Scorer::find(const Finder& finder, const SearchedPixels& pixels,
                                      const Labels& labels) const {
  SearchedPixels searched = pixels;
  double zoom = 1;
  int rim = 0;
  if (!labels.has_background) {
    const Size size = pixels.original;
    zoom = std::max({1.0, kLeastWindowsPerCrop * window_.width / size.width,
                     kLeastWindowsPerCrop * window_.height / size.height});
    rim = static_cast<int>(kRimShare * zoom * std::max(size.width, size.height));
    searched = SearchedPixels::all_of(with_rim(resized(pixels.photo, zoom), rim));
  }
  std::vector<Hit> hits;
  for (const Finding& finding : searched.search(finder)) {
    const Box box = bounds_of(finding);
    hits.push_back({{(box.x - rim) / zoom, (box.y - rim) / zoom, box.width / zoom, box.height / zoom},
                    finding.neighbors});
  }
  return hits;
}

std::vector<Scorer::Hit> Scorer::reported(std::vector<Hit> hits, int min_neighbors) const {
  if (min_neighbors > 0) std::erase_if(hits, [&](const Hit& hit) { return hit.neighbors <= min_neighbors; });
  if (!search_.biggest || hits.empty()) return hits;
  return {std::ranges::max(hits, {}, [](const Hit& hit) { return area_of(hit.region); })};
}

Errors Scorer::errors_of(const std::vector<Hit>& hits, const Labels& labels) const {
  std::vector<Region> boxes(hits.size());
  std::ranges::transform(hits, boxes.begin(), &Hit::region);
  return match(boxes, labels, overlap_);
}

Score Scorer::score_one(const Entry& entry, std::size_t index) const {
  SearchedPixels pixels = open_for(grouped_, entry);
  const Labels labels = labels_of(entry.annotation, pixels.original);
  if (!labels.has_background && pixels.zoom != 1) pixels = SearchedPixels::all_of(open_photo(entry));
  const auto tally_of = [&](int min_neighbors, const Errors& errors) {
    return Tally{min_neighbors, std::ssize(labels.objects) - std::ssize(errors.missed_objects),
                 std::ssize(errors.false_boxes)};
  };
  Score score{
      .photos = 1, .backgrounds = labels.has_background ? 1U : 0U, .curve = {std::ssize(labels.objects), {}}};

  const std::vector<Hit> grouped = find(grouped_, pixels, labels);
  for (int min_neighbors = 1;; ++min_neighbors) {
    const std::vector<Hit> hits = reported(grouped, min_neighbors);
    if (hits.empty()) break;
    score.curve.tallies.push_back(tally_of(min_neighbors, errors_of(hits, labels)));
  }

  const int own = search_.options.min_neighbors;
  const std::vector<Hit> hits = reported(raw_ ? find(*raw_, pixels, labels) : grouped, own);
  const Errors errors = errors_of(hits, labels);
  score.tally = tally_of(own, errors);
  for (const std::size_t i : errors.missed_objects) score.misses.push_back({index, labels.objects[i]});
  for (const std::size_t i : errors.false_boxes) {
    score.false_boxes.push_back({index, hits[i].region, hits[i].neighbors});
  }
  return score;
}

Score Scorer::score(std::span<const Entry> entries) const {
  Score sum;
  std::mutex mutex;
  for_each_index(entries.size(), threads(), [&](std::size_t index) {
    const Score one = score_one(entries[index], index);
    const std::scoped_lock lock(mutex);
    add(sum, one);
  });
  const auto worst_first = [](const Mistake& one) {
    return std::tuple(-one.neighbors, -area_of(one.region), one.entry);
  };
  std::ranges::stable_sort(sum.misses, {}, worst_first);
  std::ranges::stable_sort(sum.false_boxes, {}, worst_first);
  return sum;
}

std::string summary_of(const Score& score) {
  std::string text = std::format("{} with {}\n", counted(score.photos, "photo", "photos"),
                                 counted(score.curve.objects, "object", "objects"));
  text +=
      std::format("With --min-neighbors {}: {}\n", score.tally.min_neighbors, describe(score.tally, score));
  if (!score.weighs_errors()) return text;
  const Tally best = score.best();
  return text + std::format("Best is --min-neighbors {}: {}\nAverage precision: {:.1f}%\n",
                            best.min_neighbors, describe(best, score), 100 * score.curve.average_precision());
}

}  // namespace haar::apps
