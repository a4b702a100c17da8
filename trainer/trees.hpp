// Grows one tree from weighted samples.
#pragma once

#include <memory>
#include <vector>

#include "trainer/features.hpp"
#include "trainer/samples.hpp"
#include "trainer/workbench.hpp"

namespace haar::trainer {

// A tree whose leaves have no values yet. Each node uses the feature of its own number.
struct BareTree {
  std::vector<model::DraftNode> nodes;
  std::vector<model::DraftFeature> features;
};

// Says which leaf of a tree the detector would reach.
class Router {
 public:
  Router(const BareTree& tree, const Recipe& recipe);
  [[nodiscard]] int leaf_of(const SampleWindow& window) const {
    return static_cast<int>(kernels::tree_leaf(*tables_, 0, window));
  }

 private:
  std::shared_ptr<const model::Tables> tables_;
};

class TreeGrower {
 public:
  using Picks = std::vector<kernels::train::Pick>;  // By rising sample number.

  // All must outlive the grower, and the workbench must hold the samples.
  TreeGrower(const Recipe& recipe, const SampleTable& samples, Workbench& workbench, const Crew& crew)
      : recipe_(&recipe), samples_(&samples), workbench_(&workbench), crew_(&crew), pool_(recipe) {}

  // It has no nodes if no feature tells the classes apart.
  [[nodiscard]] BareTree grow(Picks picks, int depth, Random random) const;

 private:
  struct Choice {
    Feature feature;
    kernels::train::Split split;
  };

  [[nodiscard]] std::optional<Choice> choose(const Picks& picks, Random& random) const;
  [[nodiscard]] std::vector<Choice> best_of(std::vector<Choice> best,
                                            const std::vector<Feature>& features) const;
  [[nodiscard]] std::array<Picks, 2> divide(const Picks& picks, const BareTree& stump) const;

  const Recipe* recipe_;
  const SampleTable* samples_;
  Workbench* workbench_;
  const Crew* crew_;
  FeaturePool pool_;
};

}  // namespace haar::trainer
