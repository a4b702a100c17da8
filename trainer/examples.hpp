// Labelled objects, and the varied windows that are drawn from them.
#pragma once

#include <haardetect/train.hpp>

#include "trainer/picture.hpp"
#include "trainer/random.hpp"
#include "trainer/recipe.hpp"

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

}  // namespace haar::trainer
