#include "trainer/booster.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace haar::trainer {
namespace {

// Sums of floats are made for chunks of this fixed size and then in order, so threads cannot change them.
constexpr int kChunk = 2048;
constexpr int kLeastPickWeight = 64;
constexpr int kRoundsToFindBoundary = 6;
// So much of each class in every leaf keeps a nearly empty one from being sure.
constexpr double kLeafSmoothing = 0.002;

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

Booster::Booster(std::span<const Sample> objects, std::span<const Sample> background, SampleTable& table,
                 const Recipe& recipe, Workbench& workbench, const Crew& crew)
    : recipe_(&recipe), table_(&table), crew_(&crew), grower_(recipe, table, workbench, crew) {
  table.fill(objects, background);
  workbench.use_samples(table.rows(), table.count());
  for (const auto samples : {objects, background}) {
    for (const Sample& sample : samples) sums_.push_back(sample.sum);
  }
  weights_.resize(sums_.size());
  leaves_.resize(sums_.size());
  if (recipe.options.classic) return;
  boundary_ = (mean_of(object_sums()) + mean_of(background_sums())) / 2;
  for (int round = 0; round < kRoundsToFindBoundary; ++round) weigh();
}

// Classic stages use AdaBoost's exponential weights. The others use logistic ones, which a mislabelled sample
// cannot take over, and give each class half of the weight.
void Booster::weigh() {
  const bool is_classic = recipe_->options.classic.has_value();
  std::vector<ByClass> parts(divide_up(table_->count(), kChunk));
  crew_->for_chunks(table_->count(), kChunk, [&](int chunk, int first, int end) {
    ByClass totals{};
    for (int i = first; i < end; ++i) {
      const double lead = std::clamp((sums_[i] - boundary_) * (class_of(i) == 0 ? 1 : -1), -30.0, 30.0);
      const auto exponent = static_cast<float>(lead);
      weights_[i] = is_classic ? std::exp(-exponent) : 1 / (1 + std::exp(2 * exponent));
      totals.at(class_of(i)) += weights_[i];
    }
    parts[chunk] = totals;
  });
  double objects = 0;
  double background = 0;
  for (const auto& [more_objects, more_background] : parts)
    objects += more_objects, background += more_background;
  if (is_classic) {
    scales_.fill(1 / (objects + background));
    trim_weights(recipe_->options.classic->weight_trim_rate);
    return;
  }
  scales_ = {0.5 / objects, 0.5 / background};
  const double ratio =
      background / static_cast<double>(background_sums().size()) / (objects / table_->objects());
  boundary_ += std::log(ratio) / 4;
}

void Booster::trim_weights(double share_kept) {
  std::vector<float> rising = weights_;
  std::ranges::sort(rising);
  double dropped = 0;
  const float lightest = *std::ranges::find_if(
      rising, [&](float weight) { return (dropped += weight * scales_[0]) > 1 - share_kept; });
  std::ranges::replace_if(weights_, [&](float weight) { return weight < lightest; }, 0.0F);
}

// A sample of at least the mean pick's weight takes part as it is. Lighter ones take turns to stand for each
// other.
TreeGrower::Picks Booster::pick(Random random) const {
  std::vector<TreeGrower::Picks> parts(divide_up(table_->count(), kChunk));
  crew_->for_chunks(table_->count(), kChunk, [&](int chunk, int first, int end) {
    double owed = random.branch(chunk).share();
    for (int i = first; i < end; ++i) {
      const double picks = weights_[i] * scales_.at(class_of(i)) * recipe_->picks;
      if (picks >= 1) {
        parts[chunk].push_back({i, static_cast<int>(picks * kLeastPickWeight)});
        continue;
      }
      owed += picks;
      if (owed < 1) continue;
      owed -= 1;
      parts[chunk].push_back({i, kLeastPickWeight});
    }
  });
  TreeGrower::Picks picks;
  for (const TreeGrower::Picks& part : parts) picks.append_range(part);
  return picks;
}

// From all samples, most of which had no say in the tree's nodes.
std::vector<float> Booster::fit_leaves(const BareTree& tree, double step) {
  const Router router(tree, *recipe_);
  std::vector<float> leaves(tree.nodes.size() + 1);
  std::vector<std::vector<ByClass>> parts(divide_up(table_->count(), kChunk));
  crew_->for_chunks(table_->count(), kChunk, [&](int chunk, int first, int end) {
    parts[chunk].resize(leaves.size());
    for (int i = first; i < end; ++i) {
      leaves_[i] = static_cast<std::uint8_t>(router.leaf_of(table_->window(i)));
      parts[chunk][leaves_[i]].at(class_of(i)) += weights_[i] * scales_.at(class_of(i));
    }
  });
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    double objects = recipe_->options.classic ? 1e-9 : kLeafSmoothing;
    double background = objects;
    for (const std::vector<ByClass>& part : parts) objects += part[leaf][0], background += part[leaf][1];
    const double value = recipe_->options.classic ? (objects - background) / (objects + background)
                                                  : std::log(objects / background) / 2;
    leaves[leaf] = static_cast<float>(static_cast<double>(std::lrint(value * step / kLeafUnit)) * kLeafUnit);
  }
  return leaves;
}

bool Booster::add_tree(model::Draft& draft, int depth, double step, Random random) {
  weigh();
  TreeGrower::Picks picks = pick(random.split());
  BareTree tree = grower_.grow(std::move(picks), depth, random);
  if (tree.nodes.empty()) return false;
  std::vector<float> leaves = fit_leaves(tree, step);
  for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += leaves[leaves_[i]];

  for (model::DraftNode& node : tree.nodes) node.feature += static_cast<int>(draft.features.size());
  draft.features.append_range(tree.features);
  draft.stages.back().trees.push_back({std::move(tree.nodes), std::move(leaves)});
  return true;
}

}  // namespace haar::trainer
