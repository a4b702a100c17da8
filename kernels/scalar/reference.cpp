#include "kernels/scalar/reference.hpp"

#include <algorithm>
#include <cstdint>

#include "kernels/pixel_arithmetic.hpp"
#include "kernels/tilted_integral.hpp"
#include "kernels/window_arithmetic.hpp"

namespace haar::kernels::scalar {
namespace {

class Grid {
 public:
  Grid(int width, int height) : width_(width), values_(static_cast<std::size_t>(width) * height) {}
  std::uint32_t& operator()(int x, int y) { return values_[y * width_ + x]; }
  std::uint32_t operator()(int x, int y) const { return values_[y * width_ + x]; }

 private:
  std::size_t width_;
  std::vector<std::uint32_t> values_;
};

Grid resize(const GreyPlane& image, const Level& level) {
  Grid pixels(level.width, level.height);
  const double ratio_x = resize_ratio(image.width, level.width);
  const double ratio_y = resize_ratio(image.height, level.height);
  for (int y = 0; y < level.height; ++y) {
    const Tap tap_y = resize_tap(y, ratio_y, image.height);
    for (int x = 0; x < level.width; ++x) {
      pixels(x, y) = resized_pixel(image, resize_tap(x, ratio_x, image.width), tap_y);
    }
  }
  return pixels;
}

// At (x, y), the sum of `value` over everything above and to the left.
template <class Value>
Grid upright_integral(const Level& level, Value value) {
  Grid sums(level.width + 1, level.height + 1);
  for (int y = 0; y < level.height; ++y) {
    for (int x = 0; x < level.width; ++x) {
      sums(x + 1, y + 1) = value(x, y) + sums(x, y + 1) + sums(x + 1, y) - sums(x, y);
    }
  }
  return sums;
}

Grid tilted_integral(const Level& level, const Grid& pixels) {
  Grid sums(level.width + 1, level.height + 1);
  write_tilted_integral([&](int x, int y) { return pixels(x, y); },
                        {&sums(0, 0), level.width + 1, level.height + 1, level.width + 1});
  return sums;
}

struct Window {
  const Grid* upright_sums;
  const Grid* tilted_sums;
  int left;
  int top;
  float norm = 0;

  [[nodiscard]] std::uint32_t upright(int x, int y) const { return (*upright_sums)(left + x, top + y); }
  [[nodiscard]] std::uint32_t tilted(int x, int y) const { return (*tilted_sums)(left + x, top + y); }
};

// Sets the window's norm, unless it is flat.
bool measure_contrast(const model::Tables& cascade, const Grid& squares, Window& window) {
  const model::Rect rect = contrast_rect(cascade.window_width, cascade.window_height);
  const int area = rect.width * rect.height;
  const Window squared{&squares, nullptr, window.left, window.top};
  const std::int64_t contrast = spread(area, upright_sum(window, rect), upright_sum(squared, rect));
  if (is_flat(area, contrast)) return false;
  window.norm = contrast_norm(contrast);
  return true;
}

void scan_level(const model::Tables& cascade, const Grid& pixels, const Level& level, int level_index,
                std::vector<Hit>& hits) {
  const Grid upright = upright_integral(level, [&](int x, int y) { return pixels(x, y); });
  const Grid squares = upright_integral(level, [&](int x, int y) { return pixels(x, y) * pixels(x, y); });
  const Grid tilted = cascade.has_tilted ? tilted_integral(level, pixels) : Grid(0, 0);

  for (int row = 0; row < level.rows; ++row) {
    for (int column = 0; column < level.columns; ++column) {
      Window window{&upright, &tilted, column * level.step, row * level.step};
      if (cascade.kind == model::FeatureKind::haar && !measure_contrast(cascade, squares, window)) continue;
      double sum = 0;
      const auto rejecting_stage = std::ranges::find_if(cascade.stages, [&](const model::Stage& stage) {
        sum = stage_sum(cascade, stage, window);
        return sum < stage.threshold;
      });
      if (rejecting_stage == cascade.stages.end())
        hits.push_back({level_index, window.left, window.top, sum});
      if (rejecting_stage == cascade.stages.begin()) ++column;  // OpenCV skips the next window.
    }
  }
}

}  // namespace

std::vector<Hit> find_hits(const model::Tables& cascade, const GreyPlane& image,
                           std::span<const Level> levels) {
  std::vector<Hit> hits;
  for (int i = 0; i < std::ssize(levels); ++i)
    scan_level(cascade, resize(image, levels[i]), levels[i], i, hits);
  return hits;
}

}  // namespace haar::kernels::scalar
