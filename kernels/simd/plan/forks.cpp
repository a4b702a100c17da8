// A leaf's loss is spread over the way down to it: each side of a node adds what it makes certain. One side
// adds nothing, so most nodes need one comparison. And a window may stop anywhere, and still has a lower
// bound.
#include "kernels/simd/plan/forks.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace haar::kernels::simd {
namespace {

struct LossRange {
  int best;
  int worst;
};

class ForkPlanner {
 public:
  ForkPlanner(const model::Tables& cascade, const Losses& losses) : cascade_(&cascade), losses_(&losses) {}

  // A window stops where all the leaves below it lie on one side of `deciding`.
  void plan_tree(int root, LossRange deciding, std::span<FilterNode> nodes) {
    root_ = root;
    ranges_.resize(nodes.size());
    for (auto slot = static_cast<int>(nodes.size()) - 1; slot >= 0; --slot) {
      const model::Node& source = cascade_->nodes[root + slot];
      FilterNode& node = nodes[slot];
      node.slot = slot;
      node.is_reversed = range_of(source.right).best < range_of(source.left).best;
      const int left = node.is_reversed ? source.right : source.left;
      const int right = node.is_reversed ? source.left : source.right;
      ranges_[slot] = {range_of(left).best, std::max(range_of(left).worst, range_of(right).worst)};
      const auto branch_to = [&](int child) {
        const auto [best, worst] = range_of(child);
        const bool stops = child < 0 || best > deciding.worst || worst < deciding.best;
        return Branch{stops ? 0 : child - root, Constant(ranges_[slot].worst - worst)};
      };
      node.loss = Constant(range_of(right).best - range_of(left).best);
      node.left = branch_to(left);
      node.right = branch_to(right);
    }
  }

 private:
  [[nodiscard]] LossRange range_of(int child) const {
    if (child >= 0) return ranges_[child - root_];
    const int loss = losses_->of_leaf[~child - losses_->first_leaf];
    return {loss, loss};
  }

  const model::Tables* cascade_;
  const Losses* losses_;
  int root_ = 0;
  std::vector<LossRange> ranges_;  // By slot: of the leaves below.
};

}  // namespace

void plan_forks(const model::Tables& cascade, int stage, const Losses& losses, std::span<FilterNode> nodes) {
  // Only the walk of deep trees can leave nodes out, and in a chain the later stages need the whole loss.
  const bool may_stop =
      has_deep_trees(cascade) && !continues(cascade, stage) && !continues(cascade, stage + 1);
  const int worst_of_all = std::reduce(losses.worst_of_tree.begin(), losses.worst_of_tree.end());
  ForkPlanner planner(cascade, losses);
  for (int tree = first_own_tree(cascade, stage); const int worst : losses.worst_of_tree) {
    // Below this range the filter passes a window whatever the other trees say, and above it rejects it.
    const LossRange deciding{losses.reject_above + 1 - (worst_of_all - worst), losses.reject_above};
    const int root = cascade.roots[tree];
    const int end = first_node_of_tree(cascade, ++tree);
    planner.plan_tree(root, may_stop ? deciding : LossRange{0, INT16_MAX},
                      nodes.subspan(root - cascade.stages[stage].first_node, end - root));
  }
}

}  // namespace haar::kernels::simd
