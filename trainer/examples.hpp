// Labelled objects, and the varied windows that are drawn from them.
#pragma once

#include <haardetect/train.hpp>

#include "trainer/random.hpp"
#include "trainer/samples.hpp"

namespace haar::trainer {

class Example {
 public:
  // Keeps the object and its surroundings, at no more than a few times the window's size.
  Example(const kernels::GreyPlane& photo, const Region& box, const Recipe& recipe);

  [[nodiscard]] Picture draw(const Recipe& recipe, Random random) const;

 private:
  Picture picture_;
  Region box_;
};

// So many windows, from each example in turn.
[[nodiscard]] std::vector<Sample> draw_windows(std::span<const Example> examples, int count,
                                               const Recipe& recipe, const Crew& crew, Random random);

}  // namespace haar::trainer
