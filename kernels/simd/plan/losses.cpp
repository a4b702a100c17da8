#include "kernels/simd/plan/losses.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>

namespace haar::kernels::simd {
namespace {

constexpr int kMaxSum = INT16_MAX - 1;

// Leaves are stored tree by tree, and a tree has one more of them than it has nodes.
int first_leaf_of(const model::Tables& cascade, int tree) {
  return tree + model::first_node_of_tree(cascade, tree);
}

std::span<const float> leaves_of(const model::Tables& cascade, int tree) {
  const int first = first_leaf_of(cascade, tree);
  return cascade.leaves.subspan(first, first_leaf_of(cascade, tree + 1) - first);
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
  for (int tree = stage.first_tree; tree < stage.first_tree + stage.tree_count; ++tree) {
    const std::span<const float> leaves = leaves_of(cascade, tree);
    if (choices.size() * leaves.size() > kMaxChoices) return;
    std::vector<Choice> longer;
    longer.reserve(choices.size() * leaves.size());
    int leaf = first_leaf_of(cascade, tree) - losses.first_leaf;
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

Losses to_losses(const model::Tables& cascade, int stage_index) {
  const model::Stage& stage = cascade.stages[stage_index];
  const int end_tree = stage.first_tree + stage.tree_count;
  double affordable = -stage.threshold;
  double worst_sum = 0;
  double magnitude = std::abs(stage.threshold);
  for (int tree = stage.first_tree; tree < end_tree; ++tree) {
    const auto [worst, best] = std::ranges::minmax(leaves_of(cascade, tree));
    affordable += best;
    worst_sum += static_cast<double>(best) - worst;
    magnitude += std::max(-worst, best);
  }
  const double scale = worst_sum > 0 ? kMaxSum / worst_sum : 1;

  Losses losses;
  losses.first_leaf = first_leaf_of(cascade, stage.first_tree);
  losses.of_leaf.reserve(first_leaf_of(cascade, end_tree) - losses.first_leaf);
  losses.worst_of_tree.reserve(stage.tree_count);
  for (int tree = stage.first_tree; tree < end_tree; ++tree) {
    const auto [worst, best] = std::ranges::minmax(leaves_of(cascade, tree));
    const auto loss_of = [scale, top = double{best}](float leaf) {
      return static_cast<int>((top - leaf) * scale);
    };
    for (const float leaf : leaves_of(cascade, tree)) losses.of_leaf.push_back(loss_of(leaf));
    losses.worst_of_tree.push_back(loss_of(worst));
  }

  // This covers the roundings of every f64 sum, ours and the stage's own. Each loss lacks under one unit.
  const double margin = magnitude * scale * (stage.tree_count + 4) * 0x1p-50;
  losses.reject_above = clamped_floor(affordable * scale + margin);
  int accept_up_to = clamped_floor(affordable * scale - margin - stage.tree_count);
  if (stage_index == 0) tighten(cascade, stage, losses.reject_above, accept_up_to, losses);
  losses.accept_above =
      std::reduce(losses.worst_of_tree.begin(), losses.worst_of_tree.end()) - accept_up_to - 1;
  return losses;
}

}  // namespace haar::kernels::simd
