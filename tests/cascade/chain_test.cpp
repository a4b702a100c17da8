#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "cascade/error.hpp"
#include "cascade/flatten.hpp"

namespace haar::model {
namespace {

// Three stages of one, two and three stumps, each repeating the one before. Features 0 and 1 are equal.
Draft chain() {
  const DraftFeature halves{{{{0, 0, 4, 4}, {0, 0, 2, 4}}}, {{-1, 2}}};
  Draft draft{.window_width = 8, .window_height = 8, .stages = {}, .features = {halves, halves, halves}};
  draft.features[2].rects[1].x = 2;
  for (DraftStage stage; const float leaf : {1.0F, 2.0F, 3.0F}) {
    stage.trees.push_back({{{.right = -1}}, {leaf, -leaf}});
    draft.stages.push_back(stage);
  }
  return draft;
}

TEST(Chain, StoresRepeatedTreesOnce) {
  Draft draft = chain();
  draft.stages[2].trees[0].nodes[0].feature = 1;
  const auto tables = flatten(draft);
  EXPECT_EQ(tables->nodes.size(), 3);
  EXPECT_EQ(tables->stages[2].first_tree, 0);
  EXPECT_EQ(tables->stages[2].tree_count, 3);
  EXPECT_EQ(tables->stages[2].first_node, 2);
  EXPECT_EQ(leaves_of_tree(*tables, first_own_tree(*tables, 2)).front(), 3);
}

TEST(Chain, EndsAtAnyDifference) {
  const std::vector<std::function<void(DraftStage&)>> changes{
      [](DraftStage& stage) { stage.trees[1].leaves[1] = 0; },
      [](DraftStage& stage) { stage.trees[1].nodes[0].threshold = 1; },
      [](DraftStage& stage) { stage.trees[1].nodes[0].feature = 2; },
      [](DraftStage& stage) { stage.trees[1].nodes[0].subset[7] = 1; },
      [](DraftStage& stage) { std::swap(stage.trees[0], stage.trees[1]); },
      [](DraftStage& stage) { stage.trees.pop_back(); }};
  for (const auto& change : changes) {
    Draft draft = chain();
    change(draft.stages[2]);
    const auto tables = flatten(draft);
    EXPECT_TRUE(continues(*tables, 1));
    EXPECT_FALSE(continues(*tables, 2));
    EXPECT_EQ(tables->nodes.size(), 2 + draft.stages[2].trees.size());
  }
}

TEST(Chain, RefusesARepeatWithAMissingFeature) {
  Draft draft = chain();
  draft.stages[2].trees[0].nodes[0].feature = 3;
  EXPECT_THROW(static_cast<void>(flatten(draft)), LoadError);
}

}  // namespace
}  // namespace haar::model
