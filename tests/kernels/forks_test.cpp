#include "kernels/simd/plan/forks.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "cascade/load.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_cascade.hpp"

namespace haar::kernels::simd {
namespace {

struct Way {
  int lost = 0;  // These two as far as the filter goes.
  int avoided = 0;
  int loss_of_leaf = 0;
  bool is_cut = false;
};

int value_of(const Constant& constant) { return static_cast<int>(constant.twice() & 0xFFFF); }

// Down the only tree of a cascade.
Way take_random_way(const model::Tables& cascade, const Losses& losses, const std::vector<FilterNode>& nodes,
                    test::Random& random) {
  Way way;
  int index = 0;
  while (index >= 0) {
    const FilterNode& node = nodes[index];
    const bool goes_left = random.one_in(2);
    index = goes_left ? cascade.nodes[index].left : cascade.nodes[index].right;
    if (way.is_cut) continue;
    const bool is_filters_left = goes_left != node.is_reversed;
    const Branch& branch = is_filters_left ? node.left : node.right;
    way.lost += is_filters_left ? 0 : value_of(node.loss);
    way.avoided += value_of(branch.avoided);
    way.is_cut = index >= 0 && branch.slot == 0;
  }
  way.loss_of_leaf = losses.of_leaf[~index];
  return way;
}

TEST(Forks, AddUpToTheLeafOrStopWithItsVerdict) {
  int cut_ways = 0;
  for (std::uint32_t seed = 1; seed <= 40; ++seed) {
    const auto cascade = model::load_bytes(
        test::random_cascade_xml({.stages = 1, .most_trees = 1, .most_nodes = static_cast<int>(seed)}, seed));
    const Losses losses = to_losses(*cascade, 0);
    std::vector<FilterNode> nodes(cascade->nodes.size());
    plan_forks(*cascade, 0, losses, nodes);
    test::Random random(seed);
    for (int i = 0; i < 100; ++i) {
      const Way way = take_random_way(*cascade, losses, nodes, random);
      const int avoided_by_leaf = losses.worst_of_tree[0] - way.loss_of_leaf;
      ASSERT_TRUE(way.is_cut ? way.lost <= way.loss_of_leaf : way.lost == way.loss_of_leaf) << seed;
      ASSERT_TRUE(way.is_cut ? way.avoided <= avoided_by_leaf : way.avoided == avoided_by_leaf) << seed;
      ASSERT_EQ(way.lost > losses.reject_above, way.loss_of_leaf > losses.reject_above) << seed;
      cut_ways += way.is_cut ? 1 : 0;
    }
  }
  EXPECT_GT(cut_ways, 100);
}

}  // namespace
}  // namespace haar::kernels::simd
