#include "trainer/examples.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/rounding.hpp"
#include "trainer/geometry.hpp"

namespace haar::trainer {
namespace {

constexpr double kMostDetail = 2.5;  // Pixels kept for each of the window's.
constexpr double kMargin = 0.2;      // Around the box, in shares of its longer side.

// At strength 1. Place and size cover the gaps between the windows of a scan.
constexpr double kShiftPixels = 0.9;
constexpr double kSizeChange = 0.08;
constexpr double kShapeChange = 0.04;
constexpr double kToneCurve = 0.5;
constexpr double kSideLight = 0.15;
constexpr double kBlurChance = 0.2;
constexpr double kNoiseLevels = 2;

// Beyond the photo's edge lies its mirror image. Repeating the edge would leave streaks that only examples
// have.
kernels::Tap reflected_tap(std::int64_t position, int size) {
  const std::int64_t last = std::int64_t{size - 1} * kernels::kViewUnit;
  return kernels::view_tap(last - std::abs(last - std::abs(position) % (2 * last)), size);
}

void blur(Picture& window, double amount) {
  const Picture sharp = window;
  const auto at = [&](int x, int y) {
    return sharp.plane().row(std::clamp(y, 0, sharp.height - 1))[std::clamp(x, 0, sharp.width - 1)];
  };
  for (int y = 0; y < window.height; ++y) {
    for (int x = 0; x < window.width; ++x) {
      const double around = (at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1)) / 4.0;
      window.plane().row(y)[x] = static_cast<std::uint8_t>(std::lround(std::lerp(at(x, y), around, amount)));
    }
  }
}

void change_light(Picture& window, double strength, Random& random) {
  const double curve = random.within(std::min(kToneCurve * strength, 1.0)) / 255;
  const double across = random.within(kSideLight * strength) / window.width;
  const double down = random.within(kSideLight * strength) / window.height;
  const double noise = random.share() * kNoiseLevels * strength;
  for (int y = 0; y < window.height; ++y) {
    std::uint8_t* row = window.plane().row(y);
    for (int x = 0; x < window.width; ++x) {
      const double light = 1 + across * (2 * x - window.width) + down * (2 * y - window.height);
      const double value = (row[x] + curve * row[x] * (255 - row[x])) * light + random.bell(noise);
      row[x] = static_cast<std::uint8_t>(std::clamp(value + 0.5, 0.0, 255.0));
    }
  }
}

}  // namespace

Example::Example(const kernels::GreyPlane& photo, const Region& box, const Recipe& recipe) {
  const Region object = recipe.options.classic ? box : shaped_like(recipe.window(), box);
  const double step = std::max(1.0, object.width / recipe.window().width / kMostDetail);
  const double margin = kMargin * std::max(object.width, object.height);
  // At step 1 the corner is a whole pixel, so that a small object is copied and not smoothed.
  const double left = std::floor(object.x - margin);
  const double top = std::floor(object.y - margin);
  picture_ = Picture(round_to_int((object.width + 2 * margin) / step) + 2,
                     round_to_int((object.height + 2 * margin) / step) + 2);
  box_ = {(object.x - left) / step, (object.y - top) / step, object.width / step, object.height / step};

  const kernels::View view =
      view_of({left, top, picture_.width * step, picture_.height * step}, {picture_.width, picture_.height});
  std::vector<kernels::Tap> columns(picture_.width);
  for (int x = 0; x < picture_.width; ++x) columns[x] = reflected_tap(view.x.at(x, 0), photo.width);
  for (int y = 0; y < picture_.height; ++y) {
    const kernels::Tap row = reflected_tap(view.y.at(0, y), photo.height);
    std::ranges::transform(columns, picture_.plane().row(y),
                           [&](kernels::Tap column) { return kernels::resized_pixel(photo, column, row); });
  }
}

Picture Example::draw(const Recipe& recipe, Random random) const {
  const auto [mirror, turn, strength] = recipe.options.augmentation;
  const double pixel = box_.width / recipe.window().width;
  const double x = box_.x + box_.width / 2 + random.within(kShiftPixels * strength * pixel);
  const double y = box_.y + box_.height / 2 + random.within(kShiftPixels * strength * pixel);
  const double size = 1 + random.within(kSizeChange * strength);
  const double shape = 1 + random.within(kShapeChange * strength);
  const double degrees = random.bell(turn);
  const Region shown = region_about(x, y, box_.width * size * shape, box_.height * size / shape);
  Picture window(picture_.plane(), view_of(shown, recipe.window(), degrees, mirror && random.chance(0.5)));
  if (strength == 0) return window;
  if (random.chance(kBlurChance * strength)) blur(window, 0.8 * random.share());
  change_light(window, strength, random);
  return window;
}

std::vector<Sample> draw_windows(std::span<const Example> examples, int count, const Recipe& recipe,
                                 const Crew& crew, Random random) {
  const std::vector<std::size_t> order = random.shuffled_indices(examples.size());
  std::vector<Sample> samples(count);
  crew.for_chunks(count, 64, [&](int /*chunk*/, int first, int end) {
    for (int i = first; i < end; ++i)
      samples[i].picture = examples[order[i % order.size()]].draw(recipe, random.branch(i));
  });
  return samples;
}

}  // namespace haar::trainer
