#include "trainer/thresholds.hpp"

#include <algorithm>

#include "trainer/booster.hpp"

namespace haar::trainer {

Sums::Sums(std::span<const double> sums) : rising_(sums.begin(), sums.end()) { std::ranges::sort(rising_); }

double Sums::share_passing(double threshold) const {
  return static_cast<double>(rising_.end() - std::ranges::lower_bound(rising_, threshold)) /
         static_cast<double>(rising_.size());
}

// Thresholds lie between two possible sums, where no rounding can change a verdict.
float Sums::threshold_keeping(double share) const {
  const auto lost = static_cast<std::size_t>((1 - share) * static_cast<double>(rising_.size()));
  return static_cast<float>(rising_[std::min(lost, rising_.size() - 1)] - kLeafUnit / 2);
}

float Sums::threshold_leaving(double share) const {
  return static_cast<float>(threshold_keeping(share) + kLeafUnit);
}

float cheapest_threshold(const Sums& objects, const Sums& background, double price, double least_loss) {
  constexpr double kMostLoss = 0.1;
  // An easy object lies far above the background. The room between them goes to the windows a little beside
  // it, which give it its neighbours.
  constexpr double kLeastLeft = 0.25;
  constexpr int kSteps = 400;
  const auto cost = [&](float threshold) {
    return background.share_passing(threshold) - price * objects.share_passing(threshold);
  };
  float best = objects.threshold_keeping(1 - least_loss);
  for (int step = 1; step <= kSteps; ++step) {
    const float threshold = objects.threshold_keeping(1 - least_loss - kMostLoss * step / kSteps);
    if (cost(threshold) < cost(best)) best = threshold;
  }
  return std::min(best, background.threshold_leaving(kLeastLeft));
}

}  // namespace haar::trainer
