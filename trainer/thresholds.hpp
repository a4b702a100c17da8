// Where a stage draws its line.
#pragma once

#include <span>
#include <vector>

namespace haar::trainer {

// The sums that a stage gave some windows.
class Sums {
 public:
  explicit Sums(std::span<const double> sums);

  [[nodiscard]] double share_passing(double threshold) const;
  // The highest threshold that passes at least that share, and the lowest that passes at most that share.
  [[nodiscard]] float threshold_keeping(double share) const;
  [[nodiscard]] float threshold_leaving(double share) const;

 private:
  std::vector<double> rising_;
};

// The threshold at which the share of background rejected, less `price` times the share of objects lost, is
// largest, or that loses `least_loss` of the objects if that is higher. It leaves some background all the
// same.
[[nodiscard]] float cheapest_threshold(const Sums& objects, const Sums& background, double price,
                                       double least_loss);

}  // namespace haar::trainer
