#include "detector/pipeline/pyramid.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <format>
#include <haardetect/error.hpp>
#include <iterator>
#include <string>

#include "kernels/rounding.hpp"

namespace haar {

static_assert(FLT_EVAL_METHOD == 0, "wider arithmetic changes boxes; on 32-bit x86, add -msse2 -mfpmath=sse");

namespace {

int shrunk(int length, float scale) { return round_to_int(static_cast<float>(length) / scale); }

std::vector<float> scales_that_fit(Size image, Size window, double scale_factor) {
  std::vector<float> scales;
  double factor = 1;
  while (std::rint(window.width * factor) <= image.width &&
         std::rint(window.height * factor) <= image.height) {
    if (scales.size() == kMaxPyramidLevels) {
      throw ArgumentError(std::format(
          "scale_factor is so near 1 that this image needs over {} pyramid levels, the limit; raise it",
          kMaxPyramidLevels));
    }
    scales.push_back(static_cast<float>(factor));
    factor *= scale_factor;
  }
  return scales;
}

std::vector<float> scales_within_limits(const std::vector<float>& scales, Size window, Size least,
                                        Size most) {
  std::vector<float> kept;
  std::ranges::copy_if(scales, std::back_inserter(kept), [&](float scale) {
    const Size box{scaled(window.width, scale), scaled(window.height, scale)};
    return box.width >= least.width && box.height >= least.height && box.width <= most.width &&
           box.height <= most.height;
  });
  if (!kept.empty()) return kept;
  // OpenCV then searches the one size nearest the minimum.
  return {*std::ranges::min_element(scales, {}, [&](float scale) {
    const double dx = static_cast<double>(scaled(window.width, scale)) - least.width;
    const double dy = static_cast<double>(scaled(window.height, scale)) - least.height;
    return dx * dx + dy * dy;
  })};
}

}  // namespace

std::vector<kernels::Level> plan_levels(Size image, Size window, const Options& options) {
  const std::vector<float> all_scales = scales_that_fit(image, window, options.scale_factor);
  if (all_scales.empty()) return {};
  const bool has_maximum = options.max_size.width != 0 && options.max_size.height != 0;
  const std::vector<float> scales =
      scales_within_limits(all_scales, window, options.min_size, has_maximum ? options.max_size : image);

  // OpenCV shares each level's rows among this many stripes, in a way that can lose the last row.
  const int stripes = divide_up(shrunk(image.width, scales.front()) + 1 - window.width, 32);
  std::vector<kernels::Level> levels;
  for (const float scale : scales) {
    const Size size{shrunk(image.width, scale), shrunk(image.height, scale)};
    const int step = scale < 2 ? 2 : 1;
    const int x_end = size.width + 1 - window.width;
    const int y_end = size.height + 1 - window.height;
    if (x_end <= 0 || y_end <= 0) continue;
    const int rows_in_stripes = stripes * std::max(divide_up(y_end / step, stripes), 1);
    levels.push_back({.scale = scale,
                      .width = size.width,
                      .height = size.height,
                      .step = step,
                      .columns = divide_up(x_end, step),
                      .rows = std::min(divide_up(y_end, step), rows_in_stripes)});
  }
  return levels;
}

std::int64_t count_windows(std::span<const kernels::Level> levels) {
  std::int64_t windows = 0;
  for (const kernels::Level& level : levels) windows += std::int64_t{level.columns} * level.rows;
  return windows;
}

}  // namespace haar
