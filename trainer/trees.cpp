#include "trainer/trees.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <ranges>
#include <utility>

#include "cascade/flatten.hpp"

namespace haar::trainer {
namespace {

namespace train = kernels::train;

// After the random features, each round tries variations of the best so far.
constexpr int kRefiningRounds = 2;
constexpr std::size_t kParents = 8;
constexpr int kProbesPerVariation = 5;
constexpr std::size_t kLeastPicksToSplit = 10;
// Small features are often exactly 0, and the CPU's filter cannot tell which side of a threshold of 0 that
// is.
constexpr float kBelowZero = -2e-5F;

// Pads each class to whole blocks.
train::Question arrange(std::vector<train::Pick>& picks, int objects, const Recipe& recipe) {
  train::Question question{};
  question.kind = recipe.kind();
  question.impurity = recipe.options.classic ? train::Impurity::squared : train::Impurity::exponential;
  for (const auto& [sample, weight] : picks)
    (sample < objects ? question.total.objects : question.total.background) += weight;
  const auto object_picks =
      static_cast<int>(std::ranges::lower_bound(picks, objects, {}, &train::Pick::sample) - picks.begin());
  question.object_blocks = divide_up(object_picks, train::kBlockSamples);
  picks.insert(picks.begin() + object_picks, question.object_blocks * train::kBlockSamples - object_picks,
               {});
  question.blocks = divide_up(static_cast<int>(picks.size()), train::kBlockSamples);
  picks.resize(static_cast<std::size_t>(question.blocks) * train::kBlockSamples);
  return question;
}

}  // namespace

Router::Router(const BareTree& tree, const Recipe& recipe) {
  std::vector<float> numbers(tree.nodes.size() + 1);
  std::ranges::iota(numbers, 0);
  tables_ = model::flatten({recipe.kind(),
                            recipe.window().width,
                            recipe.window().height,
                            {{{{tree.nodes, numbers}}, 0}},
                            tree.features});
}

std::vector<TreeGrower::Choice> TreeGrower::best_of(std::vector<Choice> best,
                                                    const std::vector<Feature>& features) const {
  std::vector<train::Probe> probes(features.size());
  std::ranges::transform(features, probes.begin(),
                         [&](const Feature& feature) { return pool_.probe(feature); });
  const std::vector<train::Split> splits = workbench_->find_splits(probes);
  for (std::size_t i = 0; i < splits.size(); ++i) {
    const float gain = splits[i].gain;
    if (gain <= (best.size() < kParents ? 0 : best.back().split.gain)) continue;
    const auto place =
        std::ranges::find_if(best, [&](const Choice& other) { return other.split.gain <= gain; });
    if (place != best.end() && place->split.gain == gain) continue;  // Mostly the same feature again.
    best.insert(place, {features[i], splits[i]});
    best.resize(std::min(best.size(), kParents));
  }
  return best;
}

std::optional<TreeGrower::Choice> TreeGrower::choose(const Picks& picks, Random& random) const {
  Picks arranged = picks;
  const train::Question question = arrange(arranged, samples_->objects(), *recipe_);
  if (question.total.objects == 0 || question.total.background == 0) return std::nullopt;
  workbench_->use_picks(question, arranged);

  std::vector<Feature> features(recipe_->probes);
  std::ranges::generate(features, [&] { return pool_.draw(random); });
  std::vector<Choice> best = best_of({}, features);
  if (best.empty()) return std::nullopt;
  features.resize(recipe_->probes / kProbesPerVariation);
  for (int round = 0; round < kRefiningRounds; ++round) {
    for (std::size_t i = 0; i < features.size(); ++i)
      features[i] = pool_.vary(best[i % best.size()].feature, random);
    best = best_of(std::move(best), features);
  }
  return best.front();
}

std::array<TreeGrower::Picks, 2> TreeGrower::divide(const Picks& picks, const BareTree& stump) const {
  const Router router(stump, *recipe_);
  std::vector<int> sides(picks.size());
  crew_->for_chunks(static_cast<int>(picks.size()), 1024, [&](int /*chunk*/, int first, int end) {
    for (int i = first; i < end; ++i) sides[i] = router.leaf_of(samples_->window(picks[i].sample));
  });
  std::array<Picks, 2> parts;
  for (const auto [pick, side] : std::views::zip(picks, sides)) parts.at(side).push_back(pick);
  return parts;
}

BareTree TreeGrower::grow(Picks picks, int depth, Random random) const {
  struct Bud {
    Picks picks;
    int depth;
    int parent;
    int model::DraftNode::* side;
  };
  BareTree tree;
  std::deque<Bud> buds;
  buds.push_back({std::move(picks), depth, -1, nullptr});
  for (int leaves = 0; !buds.empty(); buds.pop_front()) {
    const Bud& bud = buds.front();
    const bool may_split = bud.depth > 0 && (bud.parent < 0 || bud.picks.size() > kLeastPicksToSplit);
    const std::optional<Choice> choice = may_split ? choose(bud.picks, random) : std::nullopt;
    const auto number = static_cast<int>(tree.nodes.size());
    if (bud.parent >= 0) tree.nodes[bud.parent].*bud.side = choice ? number : -leaves++;
    if (!choice) continue;

    model::DraftNode node{.left = 0, .right = -1, .subset = choice->split.left_codes};
    if (recipe_->kind() == model::FeatureKind::haar) {
      node.threshold =
          train::haar_bin_start(choice->split.first_right_bin) / pool_.probe(choice->feature).scale;
      if (node.threshold == 0) node.threshold = kBelowZero;
    }
    tree.features.push_back(FeaturePool::drafted(choice->feature));
    auto [left, right] =
        bud.depth > 1 ? divide(bud.picks, {{node}, {tree.features.back()}}) : std::array<Picks, 2>();
    node.feature = number;
    tree.nodes.push_back(node);
    buds.push_back({std::move(left), bud.depth - 1, number, &model::DraftNode::left});
    buds.push_back({std::move(right), bud.depth - 1, number, &model::DraftNode::right});
  }
  return tree;
}

}  // namespace haar::trainer
