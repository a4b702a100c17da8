#include "kernels/simd/scan.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <tuple>

#include "cascade/builtin.hpp"
#include "cascade/flatten.hpp"
#include "cascade/load.hpp"
#include "detector/pipeline/pyramid.hpp"
#include "kernels/scalar/reference.hpp"
#include "tests/kernels/each_target.hpp"
#include "tests/support/images.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_cascade.hpp"

namespace haar::kernels {
namespace {

using test::GreyImage;

std::vector<Hit> scan_in_bands(const model::Tables& cascade, const GreyImage& image,
                               std::span<const Level> levels, int band_rows) {
  std::vector<simd::Band> bands;
  for (int index = 0; const Level& level : levels) {
    for (int row = 0; row < level.rows; row += band_rows)
      bands.push_back({index, row, std::min(band_rows, level.rows - row)});
    ++index;
  }
  const simd::Kernels kernels = simd::best_kernels();
  simd::Job job{.image = image.plane(), .levels = levels, .bands = bands};
  std::vector<Hit> hits = kernels.scan(simd::make_plan(cascade, kernels.lanes), job);
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::tuple(hit.level, hit.y, hit.x); });
  return hits;
}

// Returns the number of hits, so that a test can tell that it compared something.
std::size_t expect_reference_hits(const model::Tables& cascade, const GreyImage& image, double scale_factor,
                                  int band_rows = 100) {
  const std::vector<Level> levels =
      plan_levels({image.width, image.height}, {cascade.window_width, cascade.window_height},
                  {.scale_factor = scale_factor});
  const std::vector<Hit> expected = scalar::find_hits(cascade, image.plane(), levels);
  test::on_each_target([&] {
    const std::vector<Hit> hits = scan_in_bands(cascade, image, levels, band_rows);
    EXPECT_TRUE(hits == expected) << hits.size() << " hits for " << expected.size() << " in " << image.width
                                  << 'x' << image.height;
  });
  return expected.size();
}

std::shared_ptr<const model::Tables> random_cascade(const test::CascadeRecipe& recipe,
                                                    std::uint32_t seed = 1) {
  return model::load_bytes(test::random_cascade_xml(recipe, seed));
}

// Black and white patches, which give features their extreme values.
GreyImage harsh_image(int width, int height, std::uint32_t seed) {
  GreyImage image = test::patchwork_image(width, height, seed);
  test::Random random(seed);
  const int side = random.between(2, std::max(height / 3, 2));
  for (int i = 0; std::uint8_t& pixel : image.pixels) {
    const bool is_white = (i % width / side + i / width / side) % 3 == 0;
    pixel = is_white == (pixel > 20) ? 255 : 0;
    ++i;
  }
  return image;
}

// One stump, which passes a window on the given side. As the second stage it meets the one-sided filter.
std::shared_ptr<const model::Tables> stump_cascade(int side, const model::DraftFeature& feature,
                                                   float threshold, bool passes_left, int stage) {
  const float left = passes_left ? 1 : -1;
  const model::DraftTree stump{{{.threshold = threshold}}, {left, -left}};
  model::Draft draft{.window_width = side, .window_height = side, .stages = {}, .features = {feature}};
  draft.stages.assign(stage, {{stump}, -2});
  draft.stages.push_back({{stump}, 0});
  return model::flatten(draft);
}

TEST(Scan, StockCascades) {
  std::size_t hits = 0;
  for (const model::Builtin& builtin : model::builtins()) {
    SCOPED_TRACE(builtin.name);
    hits += expect_reference_hits(builtin.tables, test::tiled_portrait(220, 130), 1.3);
  }
  EXPECT_GT(hits, 100);
}

TEST(Scan, RandomCascades) {
  std::size_t hits = 0;
  for (std::uint32_t seed = 1000; seed < 1100; ++seed) {
    SCOPED_TRACE(seed);
    const auto cascade = random_cascade(test::random_recipe(seed), seed);
    const auto make_image = seed % 2 == 0 ? test::patchwork_image : harsh_image;
    hits += expect_reference_hits(
        *cascade, make_image(cascade->window_width + 90, cascade->window_height + 30, seed), 1.45);
  }
  EXPECT_GT(hits, 10'000);
}

// With one or two stages, a wrong skip at a seam is a wrong hit.
TEST(Scan, SeamsOfTilesAndBands) {
  for (const test::CascadeRecipe& recipe :
       {test::CascadeRecipe{.width = 9, .height = 7, .stages = 1, .tilted = true},
        {.width = 9, .height = 7, .stages = 2, .lbp = true}}) {
    const auto cascade = random_cascade(recipe);
    for (const int width : {520, 521, 522, 1040, 1042, 1044, 2300}) {
      EXPECT_GT(expect_reference_hits(*cascade, test::noise_image(width, 40, width), 2, 1 + width % 7), 100);
    }
  }
}

// Every window is rejected but a few at the far end, whose fate hangs on where the run began.
TEST(Scan, RunOfRejectsAcrossTiles) {
  const model::DraftFeature lower_half{{{{0, 0, 6, 6}, {0, 3, 6, 3}}}, {{-1, 2}}};
  const auto cascade = stump_cascade(6, lower_half, 0, true, 0);
  std::vector<std::size_t> hits;
  for (const int flat_columns : {20, 22}) {
    GreyImage image{1700, 6, {}};
    for (int i = 0; i < 1700 * 6; ++i) {
      const bool is_white = (i / 1700 >= 3) == (i % 1700 < 1690);
      image.pixels.push_back(is_white && i % 1700 >= flat_columns ? 255 : 0);
    }
    hits.push_back(expect_reference_hits(*cascade, image, 2));
  }
  EXPECT_NE(hits[0], hits[1]);
}

TEST(Scan, StrongReductions) {
  const auto cascade = random_cascade({.width = 4, .height = 3, .stages = 1});
  for (const double factor : {1.99, 2.01, 2.8, 3.5, 4.66, 7.0, 13.99, 15.0}) {
    EXPECT_GT(expect_reference_hits(*cascade, test::noise_image(613, 50, 1), factor), 100);
  }
}

// Half of the pixels are about 20 brighter, so many deviations are 10 exactly, or a hair off.
TEST(Scan, WindowsAtTheLimitOfFlatness) {
  const auto cascade = stump_cascade(4, {{{{0, 0, 4, 4}}}, {{1}}}, 0, false, 0);
  GreyImage image = test::noise_image(600, 200, 1);
  for (std::uint8_t& pixel : image.pixels) pixel = 220 + pixel % 3 / 2 + pixel / 128 * 20;
  const std::size_t hits = expect_reference_hits(*cascade, image, 1000);
  EXPECT_GT(hits, 1000);
  EXPECT_LT(hits, 15'000);
}

TEST(Scan, FeaturesThatStrainSixteenBits) {
  const std::vector<model::DraftFeature> features{
      {{{{0, 0, 16, 16}, {0, 0, 16, 8}}}, {{-1, 2}}},  // The largest that fits.
      {{{{0, 0, 26, 10}, {0, 0, 13, 10}}}, {{-1, 2}}},
      {{{{0, 0, 30, 30}, {10, 10, 10, 10}}}, {{-1, 9}}},
      {{{{0, 0, 12, 10}, {2, 0, 8, 10}, {2, 0, 8, 10}}}, {{-1, 2, 2}}},  // Overlapping parts.
      {{{{0, 0, 9, 9}, {10, 10, 9, 9}}}, {{-1, 3}}},                     // A part outside the whole.
      {{{{15, 0, 14, 14}, {15, 0, 7, 14}}}, {{-1, 2}}, true},
      {{{{0, 0, 2, 1}, {0, 0, 1, 1}}}, {{-1, 2}}},
      {{{{0, 0, 9, 9}, {0, 0, 3, 9}}}, {{0, 0}}},  // It reads nothing.
      {{{{0, 0, 30, 30}, {3, 3, 0, 9}}}, {{1e-3F, 7}}},
      {{{{0, 0, 30, 20}, {0, 10, 30, 20}}}, {{-3e38F, 3e38F}}},
      {{{{0, 0, 30, 20}, {0, 10, 30, 20}}}, {{-1e-44F, 1e-44F}}},
  };
  std::size_t hits = 0;
  for (int seed = 0; const model::DraftFeature& feature : features) {
    for (const float threshold : {0.0F, 2e-3F, -0.05F, 0.14F, -0.6F, 1e30F}) {
      SCOPED_TRACE(++seed);
      for (const int stage : {0, 1}) {
        const auto cascade = stump_cascade(30, feature, threshold, seed / 7 % 2 == stage, stage);
        hits += expect_reference_hits(*cascade, harsh_image(100, 64, seed), 2);
      }
    }
  }
  EXPECT_GT(hits, 10'000);
}

TEST(Scan, VeryDeepTrees) {
  for (const bool lbp : {false, true}) {
    const auto cascade = random_cascade({.stages = 2, .most_trees = 1, .most_nodes = 2800, .lbp = lbp});
    EXPECT_GT(expect_reference_hits(*cascade, test::noise_image(160, 90, 1), 2), 100);
  }
}

// Low bands make many tiles, whose last windows fill the shelf several times.
TEST(Scan, LongChainAcrossManyTiles) {
  const auto cascade = random_cascade(test::long_chain_recipe());
  EXPECT_GT(expect_reference_hits(*cascade, test::noise_image(260, 200, 1), 2, 2), 100);
}

// The filter covers only the first stages of such a cascade.
TEST(Scan, VeryLongCascade) {
  const auto cascade = random_cascade({.stages = 3, .most_trees = 2500});
  EXPECT_GT(expect_reference_hits(*cascade, test::noise_image(60, 40, 1), 2), 0);
}

// The filter covers only the first nodes of such a stage, which keeps its plan small.
TEST(Scan, VeryManyLargeFeatures) {
  const auto cascade = random_cascade(
      {.width = 256, .height = 256, .stages = 1, .most_trees = 10'000, .fractional_weights = true});
  EXPECT_LT(simd::make_plan(*cascade, 8).corners[0].size(), 1'100'000);
  EXPECT_GT(expect_reference_hits(*cascade, test::noise_image(280, 258, 1), 2), 0);
}

// A build that lost the wide kernels would pass every other test, and only be slow.
TEST(Kernels, UseAvx2WhereTheProcessorHasIt) {
  if ((hwy::SupportedTargets() & HWY_AVX2) == 0) GTEST_SKIP();
  hwy::SetSupportedTargetsForTest(HWY_AVX2);
  EXPECT_EQ(cpu_instruction_set(), "AVX2");
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace haar::kernels
