#include "trainer/training.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <haardetect/error.hpp>
#include <iterator>
#include <utility>

#include "cascade/flatten.hpp"
#include "trainer/stage_plan.hpp"
#include "trainer/thresholds.hpp"

namespace haar::trainer {
namespace {

// The nodes a window that are worth all objects, at speed 1.
constexpr double kPriceOfRecall = 60;
constexpr double kNodesOfOverhead = 8;
// Once time no longer counts, stages still give up this share of the objects' windows against false hits.
constexpr double kLeastLoss = 0.012;
constexpr int kNodesBeforeKeeping = 100;
constexpr int kHeldOutWindows = 20'000;
constexpr int kFewestNegatives = 20;

std::vector<double> sums_of(std::span<const Sample> samples) {
  std::vector<double> sums(samples.size());
  std::ranges::transform(samples, sums.begin(), &Sample::sum);
  return sums;
}

void forget_sums(std::vector<Sample>& samples) {
  for (Sample& sample : samples) sample.sum = 0;
}

// Without stages, one that passes every window with a sum of 0.
std::shared_ptr<const model::Tables> tables_of(const model::Draft& draft) {
  if (!draft.stages.empty()) return model::flatten(draft);
  model::Draft open = draft;
  open.features = {{{{{0, 0, 1, 1}, {1, 0, 1, 1}}}, {{-1, 1}}}};
  open.stages = {{{{{{.left = 0, .right = -1}}, {0, 0}}}, -1}};
  return model::flatten(open);
}

}  // namespace

Training::Training(const Recipe& recipe, Photos& photos, Workbench& workbench, const Crew& crew,
                   Random random)
    : recipe_(&recipe),
      photos_(&photos),
      workbench_(&workbench),
      crew_(&crew),
      random_(random),
      table_(recipe, crew) {
  workbench.use_photos(photos.pixels());
  adopt(recipe.start);
  if (!recipe.options.classic) {
    held_out_ = draw_windows(photos.held_out_examples(), kHeldOutWindows, recipe, crew, random_.split());
    keep_passing(held_out_, *tables_, 0, recipe, crew);
    recall_ = static_cast<double>(held_out_.size()) / kHeldOutWindows;
  }
  if (draft_.stages.empty()) return;
  constexpr int kEnoughForRate = 100;
  const Quota trial{kEnoughForRate, recipe.most_pixels / 10, 1e-4};
  const Mined mined = mine_negatives(photos, workbench, trial, recipe, crew, random_.split());
  pass_rate_ = (mined.passed + 1) / mined.windows;
}

void Training::adopt(model::Draft draft) {
  std::shared_ptr<const model::Tables> tables = tables_of(draft);
  workbench_->use_cascade(*tables);
  tables_ = std::move(tables);
  draft_ = std::move(draft);
  nodes_ = draft_.stages.empty() ? 0 : static_cast<int>(draft_.features.size());
}

std::optional<Ending> Training::advance() {
  const auto& classic = recipe_->options.classic;
  if (classic && std::ssize(draft_.stages) >= classic->stages) return Ending::size_reached;
  Random random = random_.branch(draft_.stages.size());
  Mined mined = mine(random.split());
  if (const std::optional<Ending> ending = reason_to_end(mined)) {
    // A cascade that was complete when it was resumed stays as it is.
    if (ending == Ending::size_reached && draft_.stages.size() > recipe_->start.stages.size())
      tighten_last_stage(mined);
    return ending;
  }
  pass_rate_ = mined.pass_rate();
  std::vector<Sample> objects = draw_objects(random.split());
  if (objects.empty() && draft_.stages.empty()) {
    throw ArgumentError("the objects have too little contrast for Haar features; use LBP features");
  }
  const auto add = classic ? &Training::add_classic_stage : &Training::add_stage;
  if (objects.empty() || !(this->*add)(std::move(objects), std::move(mined.samples), random))
    return Ending::no_progress;
  return std::nullopt;
}

double Training::false_rate() const {
  const auto& classic = recipe_->options.classic;
  if (!classic) return recipe_->options.false_rate;
  return std::max(classic->stop_at_pass_rate,
                  std::pow(classic->max_false_alarm_rate, classic->stages) / recipe_->options.depth);
}

Mined Training::mine(Random random) {
  if (!draft_.stages.empty()) next_turn();
  Quota quota{recipe_->negatives, recipe_->most_pixels, pass_rate_};
  if (recipe_->options.classic) {
    quota.samples -= static_cast<int>(background_.size());  // Those that passed the last stage serve again.
    // So many windows without enough hits show that the rate is reached.
    quota.most_windows = quota.samples / false_rate();
  } else {
    // A few trees need few samples, and the hardest of the earlier ones fill the other half.
    quota.samples = std::min(quota.samples / 2, 10'000 + 500 * nodes_);
  }
  Mined mined = mine_negatives(*photos_, *workbench_, quota, *recipe_, *crew_, random);

  // One turn's photos may be easy ones, so the training ends only on the word of them all.
  const auto would_end = [&] { return mined.pass_rate() <= false_rate() || is_too_few(mined); };
  for (std::size_t seen = photos_->backgrounds().size();
       would_end() && seen < photos_->background_count() && next_turn();
       seen += photos_->backgrounds().size()) {
    mined.add(mine_negatives(*photos_, *workbench_, quota, *recipe_, *crew_, random.branch(seen)),
              quota.samples);
  }
  return mined;
}

bool Training::next_turn() {
  const bool has_changed = photos_->next_turn();
  if (has_changed) workbench_->use_photos(photos_->pixels());
  return has_changed;
}

bool Training::is_too_few(const Mined& mined) const {
  return std::ssize(mined.samples) < std::clamp(recipe_->negatives / 2, 1, kFewestNegatives);
}

std::optional<Ending> Training::reason_to_end(const Mined& mined) const {
  if (draft_.stages.empty()) {
    if (!mined.samples.empty()) return std::nullopt;
    throw ArgumentError(
        "all background is flat or covered by labels; add photos of scenes without the object");
  }
  if (mined.pass_rate() <= false_rate()) return Ending::false_rate_reached;
  if (!recipe_->options.classic && nodes_ >= recipe_->options.max_nodes) return Ending::size_reached;
  if (is_too_few(mined)) return Ending::out_of_negatives;
  return std::nullopt;
}

// Goes toward the wanted rate of false hits, but keeps half of the objects' windows whatever that leaves.
void Training::tighten_last_stage(const Mined& mined) {
  if (held_out_.empty()) return;
  const Sums objects(sums_of(held_out_));
  const Sums background(sums_of(mined.samples));
  const float threshold = std::min(background.threshold_leaving(false_rate() / mined.pass_rate()),
                                   objects.threshold_keeping(0.5));
  draft_.stages.back().threshold = std::max(draft_.stages.back().threshold, threshold);
}

std::vector<Sample> Training::draw_objects(Random random) const {
  const auto examples = static_cast<int>(photos_->examples().size());
  const double wanted = recipe_->positives / std::max(recall_, 0.3);
  const int draws =
      recipe_->options.classic ? std::min(examples, round_to_int(1.1 * wanted)) : round_to_int(wanted);
  std::vector<Sample> objects =
      draw_windows(photos_->examples(), draws, *recipe_, *crew_, recipe_->options.classic ? random_ : random);
  keep_passing(objects, *tables_, 0, *recipe_, *crew_);
  objects.resize(std::min<std::size_t>(objects.size(), recipe_->positives));
  return objects;
}

bool Training::add_classic_stage(std::vector<Sample> objects, std::vector<Sample> background, Random random) {
  const ClassicStages& classic = *recipe_->options.classic;
  std::ranges::move(background, std::back_inserter(background_));
  forget_sums(objects);
  forget_sums(background_);
  Booster booster(objects, background_, table_, *recipe_, *workbench_, *crew_);
  model::Draft draft = draft_;
  model::DraftStage& stage = draft.stages.emplace_back();
  double false_alarms = 1;
  while ((stage.trees.empty() || false_alarms > classic.max_false_alarm_rate) &&
         std::ssize(stage.trees) < classic.max_trees &&
         booster.add_tree(draft, recipe_->options.depth, 1, random.split())) {
    stage.threshold = Sums(booster.object_sums()).threshold_keeping(classic.min_hit_rate);
    false_alarms = Sums(booster.background_sums()).share_passing(stage.threshold);
  }
  if (stage.trees.empty()) return false;
  // A stage that rejects more than it must gives half of the surplus to the objects that it has not seen.
  const Sums rest(booster.background_sums());
  const double allowed = (false_alarms + std::min(classic.max_false_alarm_rate, 0.5)) / 2;
  stage.threshold = std::min(stage.threshold, rest.threshold_leaving(allowed));
  false_alarms = rest.share_passing(stage.threshold);
  recall_ *= Sums(booster.object_sums()).share_passing(stage.threshold);
  pass_rate_ *= std::max(false_alarms, 0.01);
  adopt(std::move(draft));
  learnt_from_ = static_cast<int>(background_.size());
  keep_passing(background_, *tables_, static_cast<int>(draft_.stages.size()) - 1, *recipe_, *crew_);
  background_.resize(std::min<std::size_t>(background_.size(), recipe_->negatives / 2));
  return true;
}

// The fresh ones come first.
void Training::keep_hardest_with(std::vector<Sample> fresh) {
  std::ranges::stable_sort(background_, std::greater(), &Sample::sum);
  // While the stages must be quick, they learn from the background just as it comes.
  const std::size_t room = nodes_ < kNodesBeforeKeeping ? 0 : recipe_->negatives - fresh.size();
  background_.resize(std::min(background_.size(), room));
  background_.insert(background_.begin(), std::make_move_iterator(fresh.begin()),
                     std::make_move_iterator(fresh.end()));
}

bool Training::add_stage(std::vector<Sample> objects, std::vector<Sample> fresh, Random random) {
  const std::size_t fresh_count = fresh.size();
  keep_hardest_with(std::move(fresh));
  learnt_from_ = static_cast<int>(background_.size());
  model::Draft draft = draft_;
  draft.stages.push_back(draft.stages.empty() ? model::DraftStage() : draft.stages.back());
  model::DraftStage& stage = draft.stages.back();
  const StagePlan plan = plan_stage(nodes_, static_cast<int>(stage.trees.size()), *recipe_);
  if (plan.starts_afresh) {
    stage.trees.clear();
    forget_sums(objects);
    forget_sums(background_);
  }

  Booster booster(objects, background_, table_, *recipe_, *workbench_, *crew_);
  const auto first = static_cast<int>(stage.trees.size());
  for (int tree = first; tree < first + plan.new_trees; ++tree) {
    if (!booster.add_tree(draft, plan.depth, step_of_tree(tree), random.split())) break;
  }
  if (std::ssize(stage.trees) == first) return false;
  for (std::size_t i = 0; i < background_.size(); ++i) background_[i].sum = booster.background_sums()[i];

  stage.threshold = -HUGE_VALF;
  keep_passing(held_out_, *model::flatten(draft), static_cast<int>(draft_.stages.size()), *recipe_, *crew_);
  const Sums kept = held_out_.empty() ? Sums(booster.object_sums()) : Sums(sums_of(held_out_));
  const Sums background(booster.background_sums().first(fresh_count));
  // A window that passes goes on to cost about as many nodes as it has met so far, and a stage's overhead.
  const double nodes_at_stake = pass_rate_ * (static_cast<double>(draft.features.size()) + kNodesOfOverhead);
  const double speed = recipe_->options.speed;
  stage.threshold =
      cheapest_threshold(kept, background, kPriceOfRecall / speed / nodes_at_stake, kLeastLoss * speed);

  std::erase_if(held_out_, [&](const Sample& sample) { return sample.sum < stage.threshold; });
  recall_ = static_cast<double>(held_out_.size()) / kHeldOutWindows;
  pass_rate_ *= std::max(background.share_passing(stage.threshold), 0.1);
  adopt(std::move(draft));
  return true;
}

StageReport Training::report() const {
  const auto& classic = recipe_->options.classic;
  const auto stages = static_cast<int>(draft_.stages.size());
  const double by_size = classic ? static_cast<double>(stages) / classic->stages
                                 : static_cast<double>(nodes_) / recipe_->options.max_nodes;
  // The rate falls ever more slowly, while each stage takes longer.
  const double by_rate = std::pow(std::log(pass_rate_) / std::log(false_rate()), 4);
  return {.stages = stages,
          .nodes = nodes_,
          .negatives = learnt_from_,
          .recall = recall_,
          .pass_rate = pass_rate_,
          .done = std::min(std::max(by_size, by_rate), 1.0),
          .xml = {}};
}

}  // namespace haar::trainer
