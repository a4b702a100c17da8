#pragma once

#include <span>
#include <vector>

#include "trainer/examples.hpp"
#include "trainer/samples.hpp"

namespace haar::trainer {

// Draws `count` windows, from each example in turn, and gives those that the cascade passes.
[[nodiscard]] std::vector<Sample> draw_positives(std::span<const Example> examples, int count,
                                                 const model::Tables& cascade, const Recipe& recipe,
                                                 const Crew& crew, Random random);

}  // namespace haar::trainer
