// Adds trees to a stage, each fitted to the samples that the trees before it got most wrong.
#pragma once

#include <span>
#include <vector>

#include "trainer/trees.hpp"

namespace haar::trainer {

// Leaves are whole multiples of this. Their sums are then exact in any order, which spares the detector its
// exact check, and OpenMV's fixed point holds them without loss.
inline constexpr double kLeafUnit = 1.0 / 256;

class Booster {
 public:
  // Starts from the samples' sums. The other arguments must outlive the booster.
  Booster(std::span<const Sample> objects, std::span<const Sample> background, SampleTable& table,
          const Recipe& recipe, Workbench& workbench, const Crew& crew);

  // Appends a tree to the draft's last stage, with its leaves scaled by `step`. False if none helps.
  bool add_tree(model::Draft& draft, int depth, double step, Random random);

  [[nodiscard]] std::span<const double> object_sums() const {
    return std::span(sums_).first(table_->objects());
  }
  [[nodiscard]] std::span<const double> background_sums() const {
    return std::span(sums_).subspan(table_->objects());
  }

 private:
  using ByClass = std::array<double, 2>;  // Objects, then background.

  [[nodiscard]] int class_of(int sample) const { return sample < table_->objects() ? 0 : 1; }
  void weigh();
  void trim_weights(double share_kept);
  [[nodiscard]] TreeGrower::Picks pick(Random random) const;
  [[nodiscard]] std::vector<float> fit_leaves(const BareTree& tree, double step);

  const Recipe* recipe_;
  const SampleTable* table_;
  const Crew* crew_;
  TreeGrower grower_;
  std::vector<double> sums_;
  std::vector<float> weights_;
  std::vector<std::uint8_t> leaves_;  // That the samples reach in the latest tree.
  ByClass scales_{};                  // With these, all weights add up to 1.
  double boundary_ = 0;               // The sum at which the two classes are equally likely.
};

}  // namespace haar::trainer
