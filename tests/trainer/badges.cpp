#include "tests/trainer/badges.hpp"

#include <cmath>

#include "tests/support/detections.hpp"
#include "tests/support/random.hpp"

namespace haar::test {

Scene badge_scene(std::uint32_t seed, int side) {
  Random random(seed);
  GreyImage image = patchwork_image(side, side, seed);
  const int size = random.between(20, 40);
  const int left = random.between(4, side - size - 4);
  const int top = random.between(4, side - size - 4);
  const int dark = random.between(0, 80);
  const int bright = random.between(150, 240);
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const double across = (2.0 * x + 1) / size - 1;
      const double down = (2.0 * y + 1) / size - 1;
      const double radius = std::hypot(across, down);
      const bool is_dark = radius > 0.75 || (std::abs(down) < 0.2 && std::abs(across) < 0.5);
      if (radius < 1)
        image.pixels[(top + y) * side + left + x] = (is_dark ? dark : bright) + random.between(0, 15);
    }
  }
  return {std::move(image), {1.0 * left, 1.0 * top, 1.0 * size, 1.0 * size}};
}

TrainingSet badge_set(int photos, int side) {
  TrainingSet set;
  for (int photo = 0; photo < photos; ++photo) set.photos.push_back({{badge_scene(photo, side).badge}});
  set.open = [side](std::size_t photo, const TrainingSet::Reader& read) {
    read(view_of(badge_scene(static_cast<std::uint32_t>(photo), side).image));
  };
  return set;
}

TrainingOptions quick_options(Features features) {
  return {.features = features,
          .window = {14, 14},
          .effort = features == Features::lbp ? 0.5 : 0.1,  // Its 256 codes need more samples.
          .max_nodes = 200,
          .false_rate = 3e-5,
          .settings = {.backend = Backend::cpu}};
}

}  // namespace haar::test
