#include "trainer/samples.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/tilted_integral.hpp"

namespace haar::trainer {
namespace {

// False for a window that is too flat for Haar features.
bool write_row(const Picture& picture, const Recipe& recipe, std::uint32_t* row) {
  const int pitch = picture.width + 1;
  std::fill_n(row, pitch, 0);
  for (int y = 0; y < picture.height; ++y) {
    std::uint32_t* sums = row + std::ptrdiff_t{y + 1} * pitch;
    std::uint32_t before = sums[0] = 0;
    for (int x = 0; x < picture.width; ++x)
      sums[x + 1] = sums[x + 1 - pitch] + (before += picture.plane().row(y)[x]);
  }
  if (recipe.has_tilted()) {
    kernels::write_tilted_integral([&](int x, int y) { return picture.plane().row(y)[x]; },
                                   {row + recipe.plane_words(), pitch, picture.height + 1, pitch});
  }

  std::uint32_t& norm = row[recipe.row_words() - 1] = 0;
  if (recipe.kind() == model::FeatureKind::lbp) return true;
  const model::Rect inner = kernels::contrast_rect(picture.width, picture.height);
  std::uint32_t squares = 0;
  for (int y = inner.y; y < inner.y + inner.height; ++y) {
    for (const std::uint8_t pixel : std::span(picture.plane().row(y) + inner.x, inner.width))
      squares += pixel * pixel;
  }
  const int area = inner.width * inner.height;
  const std::int64_t spread =
      kernels::spread(area, kernels::upright_sum(SampleWindow(row, recipe), inner), squares);
  if (kernels::is_flat(area, spread)) return false;
  norm = std::bit_cast<std::uint32_t>(kernels::contrast_norm(spread));
  return true;
}

}  // namespace

SampleWindow::SampleWindow(const std::uint32_t* row, const Recipe& recipe)
    : words(row),
      pitch(recipe.window().width + 1),
      tilted_offset(recipe.plane_words()),
      norm(std::bit_cast<float>(row[recipe.row_words() - 1])) {}

std::optional<double> judge(const model::Tables& cascade, const Sample& sample, const Recipe& recipe,
                            int first_stage) {
  std::vector<std::uint32_t> row(recipe.row_words());
  if (!write_row(sample.picture, recipe, row.data())) return std::nullopt;
  const SampleWindow window(row.data(), recipe);
  double sum = sample.sum;
  for (int stage = first_stage; stage < std::ssize(cascade.stages); ++stage) {
    if (!continues(cascade, stage)) sum = 0;
    for (int tree = first_own_tree(cascade, stage); tree < end_tree(cascade.stages[stage]); ++tree) {
      sum += kernels::tree_leaf(cascade, tree, window);
    }
    if (sum < cascade.stages[stage].threshold) return std::nullopt;
  }
  return sum;
}

void keep_passing(std::vector<Sample>& samples, const model::Tables& cascade, int first_stage,
                  const Recipe& recipe, const Crew& crew) {
  crew.for_chunks(static_cast<int>(samples.size()), 64, [&](int /*chunk*/, int first, int end) {
    for (Sample& sample : std::span(samples).subspan(first, end - first)) {
      sample.sum = judge(cascade, sample, recipe, first_stage).value_or(NAN);
    }
  });
  std::erase_if(samples, [](const Sample& sample) { return std::isnan(sample.sum); });
}

void SampleTable::fill(std::span<const Sample> objects, std::span<const Sample> background) {
  objects_ = static_cast<int>(objects.size());
  count_ = objects_ + static_cast<int>(background.size());
  const std::size_t row_words = recipe_->row_words();
  words_.reserve(row_words * (recipe_->positives + recipe_->negatives));
  words_.resize(row_words * count_);
  crew_->for_chunks(count_, 256, [&](int /*chunk*/, int first, int end) {
    for (int i = first; i < end; ++i) {
      write_row((i < objects_ ? objects[i] : background[i - objects_]).picture, *recipe_,
                &words_[row_words * i]);
    }
  });
}

}  // namespace haar::trainer
