#include "trainer/stage_plan.hpp"

#include <algorithm>

#include "kernels/rounding.hpp"

namespace haar::trainer {
namespace {

constexpr double kGrowth = 0.45;
constexpr int kFewestNewNodes = 5;
constexpr int kMostNewNodes = 640;

// A vector of windows pays for every node of a tree, so trees wait until few windows are left.
constexpr int kNodesBeforeTrees = 200;
constexpr int kNodesBeforeDeepTrees = 1000;
constexpr int kNodesInWarp = 32;  // That a GPU evaluates at once in the late stages.

// OpenMV takes no more stumps in a stage, so a cascade of stumps starts a new sum there.
constexpr int kMostStumpsInStage = 255;
constexpr int kStumpsOfNewSum = 96;

}  // namespace

StagePlan plan_stage(int nodes, int trees, const Recipe& recipe) {
  const int deepest = nodes < kNodesBeforeTrees       ? 1
                      : nodes < kNodesBeforeDeepTrees ? 2
                                                      : recipe.options.depth;
  const int depth = std::max(std::min(recipe.options.depth, deepest), 1);
  const int tree_nodes = (1 << depth) - 1;
  const int grown = round_to_int(kGrowth * (depth == 1 ? trees : nodes));
  int new_trees = divide_up(std::clamp(grown, kFewestNewNodes, kMostNewNodes), tree_nodes);
  if (nodes >= kNodesBeforeTrees) new_trees = round_up(new_trees, std::max(kNodesInWarp / tree_nodes, 1));

  if (recipe.options.depth > 1 || recipe.kind() == model::FeatureKind::lbp) return {new_trees, depth, false};
  if (trees >= kMostStumpsInStage) return {kStumpsOfNewSum, depth, true};
  return {std::min(new_trees, kMostStumpsInStage - trees), depth, false};
}

// The first trees take full steps, to reject early. Smaller steps later on fit the noise less.
double step_of_tree(int tree) {
  constexpr double kLateStep = 0.3;
  constexpr double kTreesToHalfway = 100;
  return kLateStep + (1 - kLateStep) * kTreesToHalfway / (kTreesToHalfway + tree);
}

}  // namespace haar::trainer
