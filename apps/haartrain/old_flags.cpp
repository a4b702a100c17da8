#include "apps/haartrain/old_flags.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <type_traits>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/labels/formats/text_file.hpp"

namespace haar::apps {
namespace {

constexpr int kUsualSide = 24;
constexpr int kMost = 100'000'000;

// Each flag is taken once, so that those left over are the unknown ones.
class Flags {
 public:
  explicit Flags(std::span<const std::string> words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string& flag = words[i];
      const bool has_value =
          i + 1 < words.size() && (!words[i + 1].starts_with('-') || as_number(words[i + 1]).has_value());
      values_[flag] = has_value ? words[++i] : "";
    }
  }

  bool take_switch(const std::string& flag) { return values_.erase(flag) > 0; }

  // Without a usual value, the flag is required.
  std::string take_word(const std::string& flag, const std::string& usual = {}) {
    const auto given = values_.extract(flag);
    std::string word = given ? given.mapped() : usual;
    if (word.empty()) throw Failure("{} needs a value", flag);
    return word;
  }

  // The first choice is the usual one.
  std::string take_choice(const std::string& flag, std::initializer_list<std::string> choices) {
    std::string word = take_word(flag, *choices.begin());
    if (std::ranges::count(choices, word) > 0) return word;
    throw Failure("{} {} is not supported; use {}", flag, word, joined(choices, " or "));
  }

  template <class Number>
  void take_number(const std::string& flag, Number& target, double least, double most) {
    if (!values_.contains(flag)) return;
    const double number = number_at(flag, take_word(flag));
    if (number < least || number > most || (std::is_integral_v<Number> && number != std::floor(number))) {
      throw Failure("{} must be a {}number from {:.10g} to {:.10g}", flag,
                    std::is_integral_v<Number> ? "whole " : "", least, most);
    }
    target = static_cast<Number>(number);
  }

  void refuse_the_rest() const {
    if (!values_.empty()) throw Failure("{} is not a flag of opencv_traincascade", values_.begin()->first);
  }

 private:
  std::map<std::string, std::string> values_;
};

ClassicStages take_stages(Flags& flags) {
  ClassicStages stages;
  flags.take_choice("-stageType", {"BOOST"});
  flags.take_choice("-bt", {"GAB"});
  flags.take_number("-numPos", stages.positives, 1, kMost);
  flags.take_number("-numNeg", stages.negatives, 1, kMost);
  flags.take_number("-numStages", stages.stages, 1, kMost);
  flags.take_number("-maxWeakCount", stages.max_trees, 1, kMost);
  flags.take_number("-minHitRate", stages.min_hit_rate, 0, 1);
  flags.take_number("-maxFalseAlarmRate", stages.max_false_alarm_rate, 0, 1);
  flags.take_number("-weightTrimRate", stages.weight_trim_rate, 0, 1);
  flags.take_number("-acceptanceRatioBreakValue", stages.stop_at_pass_rate, -1, 1);
  stages.stop_at_pass_rate = std::max(stages.stop_at_pass_rate, 0.0);
  return stages;
}

TrainingOptions take_options(Flags& flags) {
  TrainingOptions options{.window = {kUsualSide, kUsualSide}, .depth = 1, .classic = take_stages(flags)};
  const std::string mode = flags.take_choice("-mode", {"BASIC", "CORE", "ALL"});
  options.classic->basic_shapes = mode == "BASIC";
  options.features = mode == "ALL" ? Features::haar_tilted : Features::haar;
  if (flags.take_choice("-featureType", {"HAAR", "LBP"}) == "LBP") options.features = Features::lbp;
  flags.take_number("-w", options.window.width, 1, kMost);
  flags.take_number("-h", options.window.height, 1, kMost);
  flags.take_number("-maxDepth", options.depth, 1, kMost);
  flags.take_number("-numThreads", options.settings.threads, 0, kMost);

  // They bound caches of feature values. Our only cache is that of the background photos.
  int values_mb = options.memory_mb;
  int orders_mb = options.memory_mb;
  flags.take_number("-precalcValBufSize", values_mb, 0, kMost);
  flags.take_number("-precalcIdxBufSize", orders_mb, 0, kMost);
  constexpr int kLeastMegabytes = 64;
  options.memory_mb = std::clamp(values_mb + orders_mb, kLeastMegabytes, options.memory_mb);
  return options;
}

}  // namespace

bool has_old_flags(std::span<const std::string> words) {
  return std::ranges::any_of(
      words, [](const std::string& word) { return word == "-data" || word == "-vec" || word == "-bg"; });
}

TrainCommand parse_old_flags(std::span<const std::string> words) {
  Flags flags(words);
  if (flags.take_switch("-baseFormatSave")) {
    throw Failure("-baseFormatSave is not supported: haartrain writes only OpenCV's current format");
  }
  TrainCommand command;
  command.output = std::filesystem::path(flags.take_word("-data")) / "cascade.xml";
  command.old_vec = flags.take_word("-vec");
  command.data = {.negatives = {flags.take_word("-bg")}, .negatives_lookup = Lookup::working_folder};
  command.options = take_options(flags);
  command.force = flags.take_switch("--force");
  command.resume = true;
  flags.refuse_the_rest();
  return command;
}

}  // namespace haar::apps
