// Mining: the detector scans the background for the windows that the cascade still passes.
#pragma once

#include <cmath>
#include <vector>

#include "trainer/photos.hpp"
#include "trainer/samples.hpp"
#include "trainer/workbench.hpp"

namespace haar::trainer {

struct Quota {
  int samples;
  double most_pixels;
  double expected_pass_rate;  // Only sizes the work.
  double most_windows = HUGE_VAL;
};

struct Mined {
  std::vector<Sample> samples;
  double windows = 0;
  double passed = 0;

  [[nodiscard]] double pass_rate() const { return passed / windows; }
  void add(Mined more, std::size_t most_samples);
};

// The workbench holds the photos and the cascade.
[[nodiscard]] Mined mine_negatives(const Photos& photos, Workbench& workbench, const Quota& quota,
                                   const Recipe& recipe, const Crew& crew, Random random);

}  // namespace haar::trainer
