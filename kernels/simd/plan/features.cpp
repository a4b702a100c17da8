// How the filter can be sure of a Haar node in 16 bits.
//
// With A the area of a window's contrast rectangle and s its standard deviation, a node goes left when its
// feature F is below threshold * A * s. The filter has D, about 256 s, so that bound is about t D / 2^16,
// with t = 256 A threshold. Raising t by the most that D can be off gives a whole number R for which R D /
// 2^16 is never below the bound. A whole F above the floor of that, which is one multiplication, surely goes
// right. The same steps for -F and -t tell what surely goes left.
#include "kernels/simd/plan/features.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "kernels/whole_features.hpp"
#include "kernels/window_arithmetic.hpp"

namespace haar::kernels::simd {
namespace {

// Leaves room in 16 bits for the slack of the most strips that a feature can have.
constexpr double kMaxScaledValue = 30'000;
// The most that D is off, relatively, in a window that is not flat, where s > 10:
//   1.96e-4  from rounding D, at least 2560, to a whole number;
//   0.5e-4   from the f32 variance: at most ten roundings of 2^-24 on terms up to 128^2 are 0.01, which is
//            1e-4 of a variance of 100, and the root halves that;
//   1e-6     for the root's own rounding and those of the f32 product that OpenCV compares.
constexpr double kDeviationError = 2.6e-4;

struct Feature {
  std::span<const model::Rect> rects;
  std::array<float, model::kRectsPerNode> weights;
  bool tilted;
  bool reversed;
  double threshold;  // The t above, negated with the feature if that is reversed.
};

int shared_pixels(const model::Rect& first, const model::Rect& second, bool tilted) {
  // Along the diagonals, in half steps, a tilted rectangle is upright.
  const auto turned = [&](const model::Rect& rect) {
    return tilted ? model::Rect{rect.x + rect.y, rect.y - rect.x, 2 * rect.width, 2 * rect.height} : rect;
  };
  const model::Rect a = turned(first);
  const model::Rect b = turned(second);
  const int width = std::min(a.x + a.width, b.x + b.width) - std::max(a.x, b.x);
  const int height = std::min(a.y + a.height, b.y + b.height) - std::max(a.y, b.y);
  return std::max(width, 0) * std::max(height, 0) / (tilted ? 2 : 1);
}

// A bound on the feature's magnitude in any image: 255 times the sum of the pixels' positive weights, or of
// their negative ones. Where a part lies in a negative first rectangle and outweighs it, the first's weight
// cancels from both sums. That counts each pixel once only if the two parts do not overlap.
double largest_value(const Feature& feature) {
  const auto& [rects, weights, tilted, reversed, threshold] = feature;
  const bool has_third = weights[2] != 0;
  const bool parts_are_apart = !has_third || shared_pixels(rects[1], rects[2], tilted) == 0;
  double positive = 0;
  double negative = 0;
  double cancelled = 0;
  for (int i = 0; i < model::kRectsPerNode; ++i) {
    const double weight = weights.at(i);
    if (weight == 0) continue;
    (weight > 0 ? positive : negative) += std::abs(weight) * pixels_in(rects[i], tilted);
    if (weights[0] < 0 && weight >= -weights[0] && parts_are_apart) {
      cancelled -= double{weights[0]} * shared_pixels(rects[0], rects[i], tilted);
    }
  }
  return 255 * (std::max(positive, negative) - cancelled);
}

std::array<Point, 4> signed_corners(const model::Rect& rect, bool tilted, bool negated) {
  const auto [a, b, c, d] = corners_of(rect, tilted);
  return negated ? std::array{c, d, a, b} : std::array{a, b, c, d};
}

// Twice a half less the whole is that half less the other, and they share two corners.
bool plan_halves(const Feature& feature, FilterNode& node, std::vector<Point>& corners) {
  if (feature.weights != std::array<float, 3>{-1, 2, 0}) return false;
  const auto whole = signed_corners(feature.rects[0], feature.tilted, feature.reversed);
  const auto half = signed_corners(feature.rects[1], feature.tilted, feature.reversed);
  const int added = whole[0] == half[0] ? 0 : 1;
  const int taken = whole[2] == half[2] ? 2 : 3;
  if (whole.at(added) != half.at(added) || whole.at(taken) != half.at(taken)) return false;
  node.shape = Shape::halves;
  corners.insert(corners.end(), {whole.at(added), whole.at(taken ^ 1), whole.at(taken), whole.at(added ^ 1),
                                 half.at(added ^ 1), half.at(taken ^ 1)});
  return true;
}

bool plan_checkers(const Feature& feature, int gain, FilterNode& node, std::vector<Point>& corners) {
  const int sign = feature.tilted ? 0 : checkers_sign(feature.rects, feature.weights);
  if (sign == 0) return false;
  const auto [x, y, width, height] = feature.rects[0];
  const int a = width / 2;
  const int b = height / 2;
  node.shape = Shape::checkers;
  node.weights[0] = Constant((feature.reversed ? -sign : sign) * gain);
  corners.insert(corners.end(), {{x, y},
                                 {x + width, y},
                                 {x, y + height},
                                 {x + width, y + height},
                                 {x + a, y},
                                 {x, y + b},
                                 {x + width, y + b},
                                 {x + a, y + height},
                                 {x + a, y + b}});
  return true;
}

// How many times a whole feature and its threshold fit 16 bits. R is rounded too, so the filter is unsure of
// a small feature less often if both are multiplied by this.
int choose_gain(const Feature& feature) {
  return static_cast<int>(std::min(INT16_MAX / std::max(largest_value(feature), 1.0),
                                   kMaxScaledValue / std::max(std::abs(feature.threshold), 1.0)));
}

// The products may wrap, as their sum fits.
void plan_rects(const Feature& feature, int gain, FilterNode& node, std::vector<Point>& corners) {
  const int count = feature.weights[2] == 0 ? 2 : 3;
  node.shape = count == 2 ? Shape::two_rects : Shape::three_rects;
  for (int i = 0; i < count; ++i) {
    const auto weight = static_cast<std::int16_t>(static_cast<int>(feature.weights.at(i)));
    node.weights.at(i) = Constant(weight * gain);
    const auto four = signed_corners(feature.rects[i], feature.tilted, feature.reversed);
    corners.append_range(four);
  }
}

// What to multiply the feature by, so that it, its threshold and each strip's multiplier fit 16 bits. At 0
// the filter is never sure of the node.
double choose_scale(const Feature& feature) {
  double heaviest = 0;
  for (const float weight : feature.weights) heaviest = std::max<double>(heaviest, std::abs(weight));
  if (heaviest < 1e-20 || heaviest > 1e20) return 0;  // The f32 feature may underflow or overflow.
  const double scale =
      kMaxScaledValue / std::max({0x1p16 * heaviest, largest_value(feature), std::abs(feature.threshold)});
  // Whole weights then stay whole.
  return scale > 0x1p-8 ? std::floor(scale * 0x1p16) / 0x1p16 : scale;
}

// A strip with sum S should add S w / 2^16 to the scaled feature, where w is 2^16 * scale * weight. That is
// (S - 2^15) w / 2^16 + w / 2, whose first factor fits a signed lane. The kernel adds floor((S - 2^15) r /
// 2^16), with r the whole number nearest to w, so:
//   - the halves of w are missing, and make the sum's start;
//   - r for w is off by |w - r| / 2 at most, either way, as |S - 2^15| <= 2^15;
//   - OpenCV's feature has up to four f32 roundings of 2^-24 on a strip's 30,000 at most: under 0.01;
//   - the floor loses less than 1.
// Starting lower by the two-sided errors makes the result a lower bound, and the slack reaches the upper one.
void plan_scaled(const Feature& feature, double scale, FilterNode& node, std::vector<Point>& corners,
                 std::vector<Constant>& strip_scales) {
  node.shape = Shape::scaled;
  node.first_scale = static_cast<int>(strip_scales.size());
  double start = 0;
  double error = 0;
  for (int i = 0; i < model::kRectsPerNode; ++i) {
    if (feature.weights.at(i) == 0) continue;
    const double wanted = (feature.reversed ? -0x1p16 : 0x1p16) * scale * feature.weights.at(i);
    const double rounded = std::rint(wanted);
    for_each_strip(feature.rects[i], feature.tilted, [&](const model::Rect& strip) {
      const auto four = corners_of(strip, feature.tilted);
      corners.append_range(four);
      strip_scales.emplace_back(static_cast<int>(rounded));
      start += wanted / 2;
      error += std::abs(wanted - rounded) / 2 + 0.01;
      ++node.strips;
    });
  }
  const double lowest = std::floor(start - error);
  node.weights[0] = Constant(static_cast<int>(lowest));
  node.weights[1] = Constant(static_cast<int>(std::ceil(start + error - lowest)) + node.strips);
}

Constant raised_threshold(double threshold) {
  return Constant(static_cast<int>(std::ceil(threshold + std::abs(threshold) * kDeviationError)));
}

}  // namespace

int checkers_sign(std::span<const model::Rect> rects,
                  const std::array<float, model::kRectsPerNode>& weights) {
  const model::Rect& whole = rects[0];
  const auto is_quarter = [&](const model::Rect& rect) {
    return rect.width * 2 == whole.width && rect.height * 2 == whole.height &&
           (rect.x == whole.x || rect.x == whole.x + rect.width) &&
           (rect.y == whole.y || rect.y == whole.y + rect.height);
  };
  const model::Rect& first = rects[1];
  const model::Rect& second = rects[2];
  if (weights != std::array<float, 3>{-1, 2, 2} || !is_quarter(first) || !is_quarter(second) ||
      first.x == second.x || first.y == second.y) {
    return 0;
  }
  return (first.x == whole.x) == (first.y == whole.y) ? 1 : -1;
}

int plan_feature(const model::Tables& cascade, int index, bool is_late, FilterNode& node,
                 std::vector<Point>& corners, std::vector<Constant>& strip_scales) {
  const model::Node& source = cascade.nodes[index];
  const int area = pixels_in(contrast_rect(cascade.window_width, cascade.window_height), false);
  const Feature feature{
      .rects = cascade.rects.subspan(std::size_t{model::kRectsPerNode} * index, model::kRectsPerNode),
      .weights = cascade.weights[index].of_rect,
      .tilted = source.tilted != 0,
      .reversed = node.is_reversed,
      .threshold = (node.is_reversed ? -0x1p16 : 0x1p16) / kDeviationScale * area * source.threshold};

  const auto set_thresholds = [&](double scale) {
    node.right_above = raised_threshold(feature.threshold * scale);
    node.left_below = raised_threshold(-feature.threshold * scale);
  };
  int gain = has_whole_feature(cascade, index) ? choose_gain(feature) : 0;
  if (gain == 0) {
    const double scale = choose_scale(feature);
    plan_scaled(feature, scale, node, corners, strip_scales);
    set_thresholds(scale);
    return 0;
  }
  if (!is_late && plan_halves(feature, node, corners)) {
    gain = 1;
  } else if (!plan_checkers(feature, gain, node, corners)) {
    plan_rects(feature, gain, node, corners);
  }
  set_thresholds(gain);
  return node.is_reversed ? -gain : gain;
}

}  // namespace haar::kernels::simd
