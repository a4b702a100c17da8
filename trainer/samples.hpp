// Windows of objects and of background, and what the detector's own arithmetic makes of them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/train/arithmetic.hpp"
#include "trainer/crew.hpp"
#include "trainer/picture.hpp"
#include "trainer/recipe.hpp"

namespace haar::trainer {

struct Sample {
  Picture picture;
  double sum = 0;  // Of the leaves in the latest stage.
};

// A `Window` of "kernels/window_arithmetic.hpp" over a sample's row.
struct SampleWindow {
  SampleWindow(const std::uint32_t* row, const Recipe& recipe);

  [[nodiscard]] std::uint32_t upright(int x, int y) const { return words[y * pitch + x]; }
  [[nodiscard]] std::uint32_t tilted(int x, int y) const { return words[tilted_offset + y * pitch + x]; }

  const std::uint32_t* words;
  int pitch;
  int tilted_offset;
  float norm;
};

// The last stage's sum, unless the detector would reject the sample. It has passed the stages before
// `first_stage`.
[[nodiscard]] std::optional<double> judge(const model::Tables& cascade, const Sample& sample,
                                          const Recipe& recipe, int first_stage = 0);

// Gives each sample that sum, and removes those without one.
void keep_passing(std::vector<Sample>& samples, const model::Tables& cascade, int first_stage,
                  const Recipe& recipe, const Crew& crew);

// The rows of a stage's samples, those of the objects first.
class SampleTable {
 public:
  SampleTable(const Recipe& recipe, const Crew& crew) : recipe_(&recipe), crew_(&crew) {}

  void fill(std::span<const Sample> objects, std::span<const Sample> background);

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] int objects() const { return objects_; }
  [[nodiscard]] kernels::train::SampleRows rows() const { return {words_.data(), recipe_->row_words()}; }
  [[nodiscard]] SampleWindow window(int sample) const { return {rows().row(sample), *recipe_}; }

 private:
  const Recipe* recipe_;
  const Crew* crew_;
  std::vector<std::uint32_t> words_;
  int count_ = 0;
  int objects_ = 0;
};

}  // namespace haar::trainer
