// The trainer's kernels against their definition, and its view of a window against the detector's.
#include <gtest/gtest.h>

#include "cascade/flatten.hpp"
#include "cascade/xml.hpp"
#include "cascade/xml_writer.hpp"
#include "kernels/train/scalar.hpp"
#include "tests/kernels/each_target.hpp"
#include "tests/support/detections.hpp"
#include "tests/trainer/badges.hpp"
#include "trainer/negatives.hpp"
#include "trainer/thresholds.hpp"
#include "trainer/trees.hpp"

namespace haar::trainer {
namespace {

namespace train = kernels::train;

TEST(HaarBins, EachBeginsWhereItsStartSays) {
  for (int bin = 1; bin < train::kHaarBins; ++bin) {
    EXPECT_EQ(train::haar_bin(train::haar_bin_start(bin) + 1e-4F), bin);
    EXPECT_EQ(train::haar_bin(train::haar_bin_start(bin) - 1e-4F), bin - 1);
  }
  EXPECT_EQ(train::haar_bin(1e9F), train::kHaarBins - 1);
  EXPECT_EQ(train::haar_bin(-1e9F), 0);
}

TEST(Thresholds, LoseObjectsOnlyWhereThatRejectsEnoughBackground) {
  std::vector<double> objects(100, 5);
  objects[0] = objects[1] = 1;
  const Sums background(std::vector<double>{0, 0, 0, 0, 2, 2, 2, 2, 6, 6, 6, 6});
  EXPECT_EQ(cheapest_threshold(Sums(objects), background, 15, 0), 5 - 1.0F / 512);
  EXPECT_EQ(cheapest_threshold(Sums(objects), background, 18, 0), 1 - 1.0F / 512);
  EXPECT_EQ(cheapest_threshold(Sums(objects), Sums(std::vector<double>{-4, -3, -2, -1}), 15, 0),
            -1 + 1.0F / 512);
}

class Workbenches : public testing::TestWithParam<std::tuple<Backend, Features>> {
 protected:
  void SetUp() override {
    if (std::get<Backend>(GetParam()) == Backend::cuda && cuda_devices().empty())
      GTEST_SKIP() << "There is no GPU.";
    workbench = make_workbench({.backend = std::get<Backend>(GetParam())}, crew);
  }

  TrainingSet set = test::badge_set(12);
  Recipe recipe = make_recipe(set, test::quick_options(std::get<Features>(GetParam())));
  Threads threads{2};
  Crew crew{threads, nullptr};
  Photos photos{set, recipe, crew, Random(1)};
  std::unique_ptr<Workbench> workbench;
};

TEST_P(Workbenches, FindTheSplitsOfTheDefinition) {
  Random random(2);
  std::vector<Sample> objects;
  std::vector<Sample> background;
  for (int i = 0; i < 150; ++i) {
    objects.push_back({photos.examples()[i % photos.examples().size()].draw(recipe, random.split())});
    background.push_back({Picture(14, 14)});
    background.back().picture.pixels = test::patchwork_image(14, 14, i).pixels;
  }
  SampleTable table(recipe, crew);
  table.fill(objects, background);
  workbench->use_samples(table.rows(), table.count());

  train::Question question{recipe.kind(), train::Impurity::exponential, 3, 8, {}};
  std::vector<train::Pick> picks;
  for (int i = 0; i < question.blocks * train::kBlockSamples; ++i) {
    const bool is_object = i < question.object_blocks * train::kBlockSamples;
    picks.push_back({random.below(150) + (is_object ? 0 : 150), random.below(1000)});
    (is_object ? question.total.objects : question.total.background) += picks.back().weight;
  }
  const FeaturePool pool(recipe);
  std::vector<train::Probe> probes(301);
  std::ranges::generate(probes, [&] { return pool.probe(pool.draw(random)); });

  for (const train::Impurity impurity : {train::Impurity::exponential, train::Impurity::squared}) {
    question.impurity = impurity;
    std::vector<train::Split> expected(probes.size());
    std::ranges::transform(probes, expected.begin(), [&](const train::Probe& probe) {
      return train::reference_split(question, table.rows(), picks, probe);
    });
    EXPECT_GT(std::ranges::count_if(expected, [](const train::Split& split) { return split.gain > 0; }), 290);
    test::on_each_target([&] {
      workbench->use_picks(question, picks);
      EXPECT_TRUE(workbench->find_splits(probes) == expected);
    });
  }
}

TEST_P(Workbenches, MineWindowsWithTheSumsThatTheTrainerComputes) {
  TrainingOptions options = recipe.options;
  options.max_nodes = 10;
  options.false_rate = 1e-2;
  const auto cascade = model::flatten(model::parse_xml(haar::train(set, options).xml));
  workbench->use_photos(photos.pixels());
  workbench->use_cascade(*cascade);
  const Mined mined = mine_negatives(photos, *workbench, {200, 1e7, 1e-3}, recipe, crew, Random(3));
  ASSERT_EQ(mined.samples.size(), 200);
  for (const Sample& sample : mined.samples) EXPECT_EQ(judge(*cascade, sample, recipe), sample.sum);
}

INSTANTIATE_TEST_SUITE_P(Each, Workbenches,
                         testing::Combine(testing::Values(Backend::cpu, Backend::cuda),
                                          testing::Values(Features::haar, Features::haar_tilted,
                                                          Features::lbp)),
                         [](const auto& test) {
                           return testing::PrintToString(std::get<Backend>(test.param)) +
                                  std::to_string(test.index);
                         });

TEST(WrittenXml, ReadsBackAsItWas) {
  model::Draft draft{model::FeatureKind::haar, 9, 7, {}, {{{{{0, 0, 4, 2}, {2, 0, 2, 2}}}, {{-1, 2}}}}};
  draft.stages = {{{{{{0, -1, 0, 1.1754944e-20F}}, {0.1F, -3}}}, 1.0F / 3}};
  const std::string xml = model::write_xml(draft, kTrainedMark);
  const model::Draft read = model::parse_xml(xml);
  EXPECT_EQ(read.stages[0].trees[0].nodes[0].threshold, 1.1754944e-20F);
  EXPECT_EQ(read.stages[0].threshold, 1.0F / 3);
  EXPECT_EQ(model::write_xml(read, kTrainedMark), xml);
}

}  // namespace
}  // namespace haar::trainer
