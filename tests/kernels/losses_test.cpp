#include "kernels/simd/plan/losses.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "cascade/load.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_cascade.hpp"

namespace haar::kernels::simd {
namespace {

struct Verdicts {
  int rejects = 0;
  int proven_rejects = 0;
  int proven_passes = 0;
};

// Picks a leaf of each tree, and adds them up both exactly and as the filter does.
void judge_random_leaves(const model::Tables& cascade, const std::vector<Losses>& stages,
                         test::Random& random, Verdicts& verdicts) {
  double sum = 0;
  int loss = 0;
  for (int index = 0; const Losses& losses : stages) {
    const bool is_in_chain = continues(cascade, index);
    if (!is_in_chain) sum = 0;
    int own = 0;
    int avoided = 0;
    for (int tree = first_own_tree(cascade, index); const int worst : losses.worst_of_tree) {
      const int leaf =
          random.between(first_leaf_of_tree(cascade, tree), first_leaf_of_tree(cascade, tree + 1) - 1);
      sum += cascade.leaves[leaf];
      own += losses.of_leaf[leaf - losses.first_leaf];
      avoided += worst - losses.of_leaf[leaf - losses.first_leaf];
      ++tree;
    }
    loss = is_in_chain ? (loss * losses.carried_share >> 16) + (own * losses.own_share >> 16) : own;
    ASSERT_LE(loss, INT16_MAX);
    const bool rejects = sum < cascade.stages[index++].threshold;
    const bool proves_reject = loss > losses.reject_above;
    const bool proves_pass = !is_in_chain && avoided > losses.accept_above;
    ASSERT_FALSE(rejects ? proves_pass : proves_reject);
    verdicts.rejects += rejects ? 1 : 0;
    verdicts.proven_rejects += proves_reject ? 1 : 0;
    verdicts.proven_passes += proves_pass ? 1 : 0;
  }
}

Verdicts judge(const test::CascadeRecipe& recipe, std::uint32_t seed) {
  const auto cascade = model::load_bytes(test::random_cascade_xml(recipe, seed));
  std::vector<Losses> stages(cascade->stages.size());
  for (int index = 0; Losses& losses : stages) losses = to_losses(*cascade, index++);
  test::Random random(seed);
  Verdicts verdicts;
  for (int i = 0; i < 300; ++i) judge_random_leaves(*cascade, stages, random, verdicts);
  return verdicts;
}

TEST(Losses, NeverProveAWrongVerdict) {
  int proven_passes = 0;
  for (std::uint32_t seed = 1; seed <= 100; ++seed) {
    SCOPED_TRACE(seed);
    proven_passes += judge(test::random_recipe(seed), seed).proven_passes;
  }
  EXPECT_GT(proven_passes, 10'000);
}

TEST(Losses, ProveNearlyEveryRejectOfALongChain) {
  const Verdicts verdicts = judge(test::long_chain_recipe(), 1);
  EXPECT_GT(verdicts.rejects, 1000);
  EXPECT_GT(verdicts.proven_rejects, 0.98 * verdicts.rejects);
}

}  // namespace
}  // namespace haar::kernels::simd
