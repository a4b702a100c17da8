#include "trainer/recipe.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <haardetect/error.hpp>
#include <string>

#include "cascade/load.hpp"
#include "cascade/xml.hpp"
#include "kernels/rounding.hpp"
#include "trainer/geometry.hpp"

namespace haar::trainer {
namespace {

constexpr int kLeastWindowSide = 6;
constexpr int kMostWindowSide = 128;  // A probe's places have 16 bits.
constexpr int kMostDepth = 6;
constexpr double kMostSampleBytes = 1 << 30;

// NaN fails too.
void check_range(const char* name, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw ArgumentError(std::format("{} must be from {:.10g} to {:.10g}", name, least, most));
}

void check_options(const TrainingOptions& options) {
  check_range("depth", options.depth, 0, kMostDepth);
  check_range("turn", options.augmentation.turn, 0, 180);
  check_range("strength", options.augmentation.strength, 0, 3);
  check_range("speed", options.speed, 0.1, 10);
  check_range("effort", options.effort, 0.01, 100);
  check_range("max_nodes", options.max_nodes, 0, 20'000);
  check_range("false_rate", options.false_rate, 0, 1);
  check_range("memory_mb", options.memory_mb, 1, 1 << 20);
  if (!options.classic) return;
  const ClassicStages& classic = *options.classic;
  check_range("the number of positives", classic.positives, 1, 1'000'000);
  check_range("the number of negatives", classic.negatives, 1, 1'000'000);
  check_range("the number of stages", classic.stages, 1, 1000);
  check_range("the number of trees in a stage", classic.max_trees, 1, 10'000);
  check_range("the hit rate", classic.min_hit_rate, 0.01, 1);
  check_range("the false alarm rate", classic.max_false_alarm_rate, 0, 1);
  check_range("the weight trim rate", classic.weight_trim_rate, 0.01, 1);
}

std::vector<Region> checked_objects(const TrainingSet& set) {
  std::vector<Region> objects;
  for (std::size_t photo = 0; photo < set.photos.size(); ++photo) {
    for (const auto* regions : {&set.photos[photo].objects, &set.photos[photo].ignored}) {
      for (const auto& [x, y, width, height] : *regions) {
        if (width > 0 && height > 0 && std::abs(x) + std::abs(y) + width + height <= 4.0 * kMaxImageSide)
          continue;
        throw ArgumentError(std::format(
            "photo {} has a box that is empty or far too large; a box is x, y, width and height in pixels",
            photo));
      }
    }
    objects.append_range(set.photos[photo].objects);
  }
  if (objects.empty()) throw ArgumentError("no photo has a labelled object, so there is nothing to learn");
  if (std::ranges::none_of(set.photos, &Labels::has_background)) {
    throw ArgumentError("there is no background to learn from; add photos without the object");
  }
  if (!set.open) throw ArgumentError("the training set has no function that opens its photos");
  return objects;
}

template <class Measure>
double quantile(std::vector<Region>& regions, double share, Measure measure) {
  const auto place =
      regions.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(regions.size()));
  std::ranges::nth_element(regions, place, {}, measure);
  return measure(*place);
}

// The usual shape of the boxes. More pixels than these gain little, and the window is the smallest size
// found.
Size choose_window(std::vector<Region>& objects) {
  const double aspect = quantile(objects, 0.5, [](const Region& box) { return box.width / box.height; });
  const double area = std::clamp(quantile(objects, 0.1, area_of), 16.0 * 16, 24.0 * 24);
  const auto side = [](double length) {
    return std::clamp(round_to_int(length), kLeastWindowSide, kMostWindowSide);
  };
  return {side(std::sqrt(area * aspect)), side(std::sqrt(area / aspect))};
}

void resume(Recipe& recipe) {
  static_cast<void>(Cascade::from_memory(recipe.options.resume));  // For its checks and messages.
  TrainingOptions& options = recipe.options;
  options.resume = model::plain_text(std::move(options.resume));
  recipe.start = model::parse_xml(options.resume);
  options.window = {recipe.start.window_width, recipe.start.window_height};
  if (recipe.start.kind == model::FeatureKind::lbp) {
    options.features = Features::lbp;
  } else if (std::ranges::any_of(recipe.start.features, &model::DraftFeature::tilted)) {
    options.features = Features::haar_tilted;
  } else if (options.features == Features::lbp) {
    options.features = Features::haar;
  }
}

void choose_amounts(Recipe& recipe) {
  TrainingOptions& options = recipe.options;
  const auto scaled = [&](double amount) { return std::max(round_to_int(amount * options.effort), 100); };
  const bool is_lbp = options.features == Features::lbp;
  if (options.classic) {
    options.depth = std::max(options.depth, 1);
    options.augmentation = {.mirror = false, .turn = 0, .strength = 0};
    recipe.positives = std::min(options.classic->positives, recipe.objects);
    recipe.negatives = options.classic->negatives;
    recipe.picks = 32'000;
    recipe.probes = is_lbp ? 400 : 4000;
    recipe.most_pixels = 2e9;
    return;
  }
  if (options.depth == 0) options.depth = recipe.objects < 2000 ? 1 : 2;
  if (options.max_nodes == 0)
    options.max_nodes = std::clamp(recipe.objects / 2, 1000, 4000) / (is_lbp ? 2 : 1);
  const double most_samples = kMostSampleBytes / sizeof(std::uint32_t) / recipe.row_words() / 2;
  recipe.positives = recipe.negatives =
      std::min(scaled(std::clamp(recipe.objects * 4.0, 5000.0, 40'000.0)), static_cast<int>(most_samples));
  recipe.picks = std::clamp(recipe.positives / 4, 3000, 32'000);
  recipe.probes = std::min(scaled(is_lbp ? 500 : 1000), 4000);
  // Many examples allow a cascade whose false hits are rare, and those take far longer to find.
  recipe.most_pixels = std::clamp(50.0 * recipe.objects * recipe.objects, 1e8, 4e9) * options.effort;
}

}  // namespace

Recipe make_recipe(const TrainingSet& set, const TrainingOptions& options) {
  check_options(options);
  std::vector<Region> objects = checked_objects(set);
  Recipe recipe{.options = options, .start = {}, .objects = static_cast<int>(objects.size())};
  if (!options.resume.empty()) resume(recipe);
  Size& window = recipe.options.window;
  if (window.width == 0 || window.height == 0) window = choose_window(objects);
  check_range("the window's width", window.width, kLeastWindowSide, kMostWindowSide);
  check_range("the window's height", window.height, kLeastWindowSide, kMostWindowSide);

  recipe.start.kind =
      recipe.options.features == Features::lbp ? model::FeatureKind::lbp : model::FeatureKind::haar;
  recipe.start.window_width = window.width;
  recipe.start.window_height = window.height;
  choose_amounts(recipe);
  return recipe;
}

}  // namespace haar::trainer
