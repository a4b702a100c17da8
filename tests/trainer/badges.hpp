// A small object to train on: a bright ring with a dark bar, pasted on patchworks.
#pragma once

#include <haardetect/train.hpp>
#include <vector>

#include "tests/support/images.hpp"

namespace haar::test {

struct Scene {
  GreyImage image;
  Region badge;
};

[[nodiscard]] Scene badge_scene(std::uint32_t seed, int side = 96);
[[nodiscard]] TrainingSet badge_set(int photos, int side = 96);

// For a cascade within a second.
[[nodiscard]] TrainingOptions quick_options(Features features = Features::haar);

}  // namespace haar::test
