#include "trainer/positives.hpp"

#include <utility>

namespace haar::trainer {

std::vector<Sample> draw_positives(std::span<const Example> examples, int count, const model::Tables& cascade,
                                   const Recipe& recipe, const Crew& crew, Random random) {
  const std::vector<std::size_t> order = random.shuffled_indices(examples.size());
  std::vector<Sample> samples(count);
  crew.for_chunks(count, 64, [&](int /*chunk*/, int first, int end) {
    for (int i = first; i < end; ++i) {
      Picture picture = examples[order[i % order.size()]].draw(recipe, random.branch(i));
      if (const std::optional<double> sum = judge(cascade, picture, recipe))
        samples[i] = {std::move(picture), *sum};
    }
  });
  std::erase_if(samples, [](const Sample& sample) { return sample.picture.pixels.empty(); });
  return samples;
}

}  // namespace haar::trainer
