// A cascade in the making. A stage mines the background that those before it pass, draws fresh windows of the
// examples, boosts trees to tell the two apart, and sets its threshold.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "trainer/booster.hpp"
#include "trainer/negatives.hpp"
#include "trainer/photos.hpp"

namespace haar::trainer {

class Training {
 public:
  // The arguments must outlive this.
  Training(const Recipe& recipe, Photos& photos, Workbench& workbench, const Crew& crew, Random random);

  // Adds a stage, or else finishes the cascade and says why. The cascade stays whole if this throws.
  [[nodiscard]] std::optional<Ending> advance();

  [[nodiscard]] const model::Draft& cascade() const { return draft_; }
  // Of the latest stage, without its XML.
  [[nodiscard]] StageReport report() const;

 private:
  [[nodiscard]] Mined mine(Random random);
  bool next_turn();
  [[nodiscard]] bool is_too_few(const Mined& mined) const;
  [[nodiscard]] std::optional<Ending> reason_to_end(const Mined& mined) const;
  void tighten_last_stage(const Mined& mined);
  [[nodiscard]] std::vector<Sample> draw_objects(Random random) const;
  [[nodiscard]] bool add_classic_stage(std::vector<Sample> objects, std::vector<Sample> background,
                                       Random random);
  [[nodiscard]] bool add_stage(std::vector<Sample> objects, std::vector<Sample> fresh, Random random);
  void keep_hardest_with(std::vector<Sample> fresh);
  void adopt(model::Draft draft);
  [[nodiscard]] double false_rate() const;

  const Recipe* recipe_;
  Photos* photos_;
  Workbench* workbench_;
  const Crew* crew_;
  Random random_;
  SampleTable table_;

  model::Draft draft_;
  std::shared_ptr<const model::Tables> tables_;
  int nodes_ = 0;
  std::vector<Sample> background_;  // What is kept of the windows that earlier stages learnt from.
  int learnt_from_ = 0;
  std::vector<Sample> held_out_;  // The windows on held-out objects that still pass.
  double pass_rate_ = 1;
  double recall_ = 1;
};

}  // namespace haar::trainer
