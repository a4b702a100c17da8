#include "apps/haarscore/plot.hpp"

#include <algorithm>
#include <format>

namespace haar::apps {
namespace {

constexpr int kWidth = 640;
constexpr int kHeight = 400;
constexpr int kLeft = 64;
constexpr int kRight = kWidth - 28;
constexpr int kTop = 44;
constexpr int kBottom = kHeight - 52;
constexpr int kSteps = 5;

// The least of 1, 2, 5, 10, 20... with which the axis reaches `most`.
std::int64_t step_for(std::int64_t most) {
  for (std::int64_t power = 1;; power *= 10) {
    for (const int digit : {1, 2, 5}) {
      if (power * digit * kSteps >= most) return digit * power;
    }
  }
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return std::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor, text);
}

class Plot {
 public:
  explicit Plot(const Curve& curve)
      : curve_(&curve),
        step_(step_for(std::ranges::max(curve.tallies, {}, &Tally::false_boxes).false_boxes)) {}

  [[nodiscard]] std::string axes() const {
    std::string svg;
    for (int i = 0; i <= kSteps; ++i) {
      const double x = x_at(1.0 * i / kSteps);
      const double y = y_at(1.0 * i / kSteps);
      svg += std::format("<path d='M{:.1f} {}V{}M{} {:.1f}H{}' stroke='#ddd'/>\n", x, kTop, kBottom, kLeft, y,
                         kRight);
      svg += text_at(x, kBottom + 18, "middle", std::to_string(i * step_));
      svg += text_at(kLeft - 8, y + 4, "end", std::format("{}%", 100 * i / kSteps));
    }
    return svg + text_at(x_at(0.5), kBottom + 40, "middle", "False boxes");
  }

  [[nodiscard]] std::string line() const {
    std::string points;
    for (const Tally& tally : curve_->tallies)
      points += std::format("{:.1f},{:.1f} ", x_of(tally), y_of(tally));
    return std::format("<polyline points='{}' fill='none' stroke='#1f77b4' stroke-width='2'/>\n", points);
  }

  // A dot on the curve, and its key in a row counted from the bottom.
  [[nodiscard]] std::string mark(const Tally& tally, std::string_view role, std::string_view colour,
                                 int row) const {
    const auto dot = [&](double x, double y) {
      return std::format("<circle cx='{:.1f}' cy='{:.1f}' r='{}' fill='{}'/>\n", x, y, 4 + 2 * row, colour);
    };
    const int y = kBottom - 16 - 20 * row;
    return dot(x_of(tally), y_of(tally)) + dot(kRight - 14, y - 4) +
           text_at(kRight - 26, y, "end",
                   std::format("{} --min-neighbors {}: {:.1f}%, {} false", role, tally.min_neighbors,
                               100 * curve_->recall(tally), tally.false_boxes));
  }

 private:
  static double x_at(double share) { return kLeft + share * (kRight - kLeft); }
  static double y_at(double share) { return kBottom - share * (kBottom - kTop); }
  [[nodiscard]] double x_of(const Tally& tally) const {
    return x_at(static_cast<double>(tally.false_boxes) / static_cast<double>(kSteps * step_));
  }
  [[nodiscard]] double y_of(const Tally& tally) const { return y_at(curve_->recall(tally)); }

  const Curve* curve_;
  std::int64_t step_;
};

}  // namespace

std::string plot_of(const Score& score) {
  const Plot plot(score.curve);
  std::string svg = std::format(
      "{}\n<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' "
      "font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n",
      kPlotMark, kWidth, kHeight);
  svg += text_at(kLeft, kTop - 16, "start",
                 std::format("Found of {} objects in {} photos", score.curve.objects, score.photos));
  svg += plot.axes() + plot.line();
  // Raw hits are not on the curve.
  if (score.tally.min_neighbors > 0) svg += plot.mark(score.tally, "With", "#1f77b4", 1);
  if (score.weighs_errors()) svg += plot.mark(score.best(), "Best is", "#ff7f0e", 0);
  return svg + "</svg>\n";
}

}  // namespace haar::apps
