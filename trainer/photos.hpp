// What the training keeps of its photos: every example, and as much background as its memory allows.
#pragma once

#include <haardetect/train.hpp>
#include <vector>

#include "trainer/crew.hpp"
#include "trainer/examples.hpp"

namespace haar::trainer {

struct Background {
  std::size_t offset;  // In `Photos::pixels`.
  Size size;
  const Labels* labels;
  double reduction;  // The labels' pixels for each of these.
};

class Photos {
 public:
  // Opens each photo that has an object. The arguments must outlive this.
  Photos(const TrainingSet& set, const Recipe& recipe, const Crew& crew, Random random);

  [[nodiscard]] const std::vector<Example>& examples() const { return examples_; }
  // With too few photos to spare any, these are the examples themselves.
  [[nodiscard]] const std::vector<Example>& held_out_examples() const {
    return held_out_examples_.empty() ? examples_ : held_out_examples_;
  }
  [[nodiscard]] std::vector<std::size_t> held_out() const;

  [[nodiscard]] const std::vector<Background>& backgrounds() const { return backgrounds_; }
  [[nodiscard]] const std::vector<std::uint8_t>& pixels() const { return pixels_; }
  [[nodiscard]] std::size_t background_count() const;  // In all turns together.
  // Gives the next photos their turn as background. False if all are in memory anyway.
  bool next_turn();

 private:
  struct Opened {
    std::vector<Example> examples;
    Picture background;
    double reduction = 1;
  };

  void hold_out();
  void open_in_order(bool wants_examples);
  [[nodiscard]] Opened open(std::size_t photo, bool wants_examples, bool wants_background) const;
  [[nodiscard]] bool is_background(std::size_t photo) const;
  [[nodiscard]] bool is_full() const { return pixels_.size() >= budget_; }

  const TrainingSet* set_;
  const Recipe* recipe_;
  const Crew* crew_;
  std::size_t budget_;
  std::vector<std::size_t> order_;
  std::vector<bool> is_held_out_;
  std::size_t next_ = 0;  // In `order_`: where the next turn begins.
  bool holds_all_ = true;

  std::vector<Example> examples_;
  std::vector<Example> held_out_examples_;
  std::vector<Background> backgrounds_;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace haar::trainer
