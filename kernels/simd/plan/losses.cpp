#include "kernels/simd/plan/losses.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>

namespace haar::kernels::simd {
namespace {

constexpr int kMaxSum = INT16_MAX - 1;

// Over some trees, the sums of the best leaves, of the worst losses, and of the largest magnitudes.
struct Extremes {
  double best = 0;
  double worst_loss = 0;
  double magnitude = 0;

  Extremes(const model::Tables& cascade, int first_tree, int end_tree) {
    for (int tree = first_tree; tree < end_tree; ++tree) {
      const auto [lowest, highest] = std::ranges::minmax(leaves_of_tree(cascade, tree));
      best += highest;
      worst_loss += static_cast<double>(highest) - lowest;
      magnitude += std::max(-lowest, highest);
    }
  }

  // What makes the worst loss `kMaxSum`.
  [[nodiscard]] double scale() const { return worst_loss > 0 ? kMaxSum / worst_loss : 1; }
};

// Times this over 2^16, a loss at the scale of some trees is at most that loss at the scale of all.
int share_of(const Extremes& some, const Extremes& all) {
  return all.worst_loss > 0 ? std::min(static_cast<int>(0x1p16 * some.worst_loss / all.worst_loss), 0xFFFF)
                            : 0;
}

int clamped_floor(double value) {
  return static_cast<int>(std::clamp<double>(std::floor(value), -1, kMaxSum));
}

// Training puts a stage's threshold right on one sum of leaves, and in a small stage many windows have
// that sum. Trying every choice of leaves gives bounds that leave none of them in doubt.
void tighten(const model::Tables& cascade, const model::Stage& stage, int& reject_above, int& accept_up_to,
             const Losses& losses) {
  constexpr std::size_t kMaxChoices = 4096;
  struct Choice {
    double sum = 0;
    int loss = 0;
  };
  std::vector<Choice> choices(1);
  for (int tree = stage.first_tree; tree < end_tree(stage); ++tree) {
    const std::span<const float> leaves = leaves_of_tree(cascade, tree);
    if (choices.size() * leaves.size() > kMaxChoices) return;
    std::vector<Choice> longer;
    longer.reserve(choices.size() * leaves.size());
    int leaf = first_leaf_of_tree(cascade, tree) - losses.first_leaf;
    for (const float value : leaves) {
      for (const Choice& choice : choices) {
        longer.push_back({choice.sum + value, choice.loss + losses.of_leaf[leaf]});
      }
      ++leaf;
    }
    choices.swap(longer);
  }
  reject_above = -1;
  accept_up_to = kMaxSum;
  for (const Choice& choice : choices) {
    if (choice.sum < stage.threshold) {
      accept_up_to = std::min(accept_up_to, choice.loss - 1);
    } else {
      reject_above = std::max(reject_above, choice.loss);
    }
  }
}

}  // namespace

// A stage's sum is that of its trees' best leaves, less the window's loss. Every step of the filter rounds
// the loss down, so one above what the stage can afford proves a rejection.
Losses to_losses(const model::Tables& cascade, int stage_index) {
  const model::Stage& stage = cascade.stages[stage_index];
  const int first_own = first_own_tree(cascade, stage_index);
  const Extremes own(cascade, first_own, end_tree(stage));
  const Extremes all(cascade, stage.first_tree, end_tree(stage));

  Losses losses;
  losses.first_leaf = first_leaf_of_tree(cascade, first_own);
  losses.of_leaf.reserve(first_leaf_of_tree(cascade, end_tree(stage)) - losses.first_leaf);
  losses.worst_of_tree.reserve(end_tree(stage) - first_own);
  for (int tree = first_own; tree < end_tree(stage); ++tree) {
    const auto [worst, best] = std::ranges::minmax(leaves_of_tree(cascade, tree));
    const auto loss_of = [scale = own.scale(), top = double{best}](float leaf) {
      return static_cast<int>((top - leaf) * scale);
    };
    for (const float leaf : leaves_of_tree(cascade, tree)) losses.of_leaf.push_back(loss_of(leaf));
    losses.worst_of_tree.push_back(loss_of(worst));
  }
  losses.carried_share = share_of(Extremes(cascade, stage.first_tree, first_own), all);
  losses.own_share = share_of(own, all);

  // Each tree causes a few f64 roundings, ours and the stage's own, of 2^-53 of twice the magnitude at most.
  const double margin =
      (all.magnitude + std::abs(stage.threshold)) * all.scale() * (stage.tree_count + 4) * 0x1p-48;
  const double affordable = (all.best - stage.threshold) * all.scale();
  losses.reject_above = clamped_floor(affordable + margin);
  // Each rounded loss lacks less than one unit.
  int accept_up_to = clamped_floor(affordable - margin - stage.tree_count);
  if (stage_index == 0) tighten(cascade, stage, losses.reject_above, accept_up_to, losses);
  losses.accept_above =
      std::reduce(losses.worst_of_tree.begin(), losses.worst_of_tree.end()) - accept_up_to - 1;
  return losses;
}

}  // namespace haar::kernels::simd
