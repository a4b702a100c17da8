#include <gmock/gmock.h>

#include <atomic>
#include <haardetect/haardetect.hpp>

#include "cascade/xml.hpp"
#include "tests/support/detections.hpp"
#include "tests/trainer/badges.hpp"
#include "trainer/geometry.hpp"

namespace haar::test {
namespace {

using testing::HasSubstr;

struct Tally {
  int found = 0;
  int false_boxes = 0;
};

// On 30 scenes that no training has seen.
Tally tally_of(const std::string& xml) {
  const Detector detector(Cascade::from_memory(xml));
  Tally tally;
  for (int seed = 1000; seed < 1030; ++seed) {
    const Scene scene = badge_scene(seed);
    bool is_found = false;
    for (const auto& [box, neighbors, score] : detector.detect(view_of(scene.image))) {
      const Region region{1.0 * box.x, 1.0 * box.y, 1.0 * box.width, 1.0 * box.height};
      const double larger = std::max(trainer::area_of(region), trainer::area_of(scene.badge));
      const bool matches = trainer::shared_area(region, scene.badge) > larger / 2;
      is_found = is_found || matches;
      tally.false_boxes += matches ? 0 : 1;
    }
    tally.found += is_found ? 1 : 0;
  }
  return tally;
}

std::vector<TrainingOptions> each_kind_of_training() {
  std::vector kinds{quick_options(), quick_options(Features::haar_tilted), quick_options(Features::lbp)};
  kinds[1].augmentation.mirror = true;
  kinds.push_back(quick_options(Features::lbp));
  kinds.back().depth = 2;
  kinds.back().classic = {.positives = 40, .negatives = 200, .stages = 12};
  return kinds;
}

TEST(Train, LearnsAnObjectWithEachKindOfFeature) {
  for (const Features features : {Features::haar, Features::haar_tilted, Features::lbp}) {
    const TrainedCascade trained = train(badge_set(40), quick_options(features));
    const Tally tally = tally_of(trained.xml);
    EXPECT_GE(tally.found, 28);
    EXPECT_LE(tally.false_boxes, 2);
    EXPECT_EQ(trained.ending, features == Features::lbp ? Ending::size_reached : Ending::false_rate_reached);
    EXPECT_EQ(trained.held_out.size(), 8);
    EXPECT_EQ(trained.xml.contains("<tilted>1"), features == Features::haar_tilted);
  }
}

TEST(Train, OneSeedGivesOneFileOnAnyNumberOfThreads) {
  for (TrainingOptions options : each_kind_of_training()) {
    options.false_rate = 1e-3;
    options.settings.threads = 1;
    const std::string alone = train(badge_set(40), options).xml;
    options.settings.threads = 2;
    EXPECT_EQ(train(badge_set(40), options).xml, alone);
    options.seed = 1;
    EXPECT_NE(train(badge_set(40), options).xml, alone);
  }
}

TEST(TrainCuda, GivesTheFileOfTheCpu) {
  if (cuda_devices().empty()) GTEST_SKIP() << "There is no GPU.";
  for (TrainingOptions options : each_kind_of_training()) {
    const std::string on_cpu = train(badge_set(40), options).xml;
    options.settings.backend = Backend::cuda;
    const TrainedCascade on_gpu = train(badge_set(40), options);
    EXPECT_EQ(on_gpu.backend, Backend::cuda);
    EXPECT_EQ(on_gpu.xml, on_cpu);
  }
}

TEST(Train, AStoppedTrainingKeepsItsStagesAndResumes) {
  std::vector<std::string> checkpoints;
  const TrainedCascade stopped =
      train(badge_set(40), quick_options(),
            {.on_stage = [&](const StageReport& report) { checkpoints.emplace_back(report.xml); },
             .should_stop = [&] { return checkpoints.size() == 2; }});
  EXPECT_EQ(stopped.ending, Ending::stopped);
  EXPECT_EQ(stopped.xml, checkpoints.back());
  EXPECT_EQ(Cascade::from_memory(checkpoints.front()).stage_count(), 1);

  TrainingOptions options = quick_options(Features::lbp);
  options.window = {30, 30};
  options.resume = stopped.xml;
  const TrainedCascade resumed = train(badge_set(40), options);
  const std::size_t stages = stopped.xml.find("<stages>");
  EXPECT_THAT(resumed.xml, HasSubstr(stopped.xml.substr(stages, stopped.xml.find("</stages>") - stages)));
  EXPECT_GT(Cascade::from_memory(resumed.xml).stage_count(), 2);
  EXPECT_EQ(resumed.held_out, stopped.held_out);
  EXPECT_GE(tally_of(resumed.xml).found, 28);
}

TEST(Train, ResumingACompleteCascadeChangesNothing) {
  TrainingOptions options = quick_options();
  options.max_nodes = 10;
  const std::string complete = options.resume = train(badge_set(40), options).xml;
  EXPECT_EQ(train(badge_set(40), options).xml, complete);
}

TEST(Train, OneTurnOfFlatBackgroundDoesNotEndIt) {
  const GreyImage flat{1100, 1000, std::vector<std::uint8_t>(1100UZ * 1000, 90)};
  const GreyImage busy = patchwork_image(1100, 1000, 1);
  for (const bool is_flat_first : {false, true}) {
    TrainingSet set = badge_set(5);
    for (Labels& labels : set.photos) labels.has_background = false;
    set.photos.resize(7);
    set.open = [&, open = set.open](std::size_t photo, const TrainingSet::Reader& read) {
      photo < 5 ? open(photo, read) : read(view_of((photo == 5) == is_flat_first ? flat : busy));
    };
    TrainingOptions options = quick_options();
    options.memory_mb = 1;
    options.max_nodes = 15;
    options.false_rate = 1e-4;
    EXPECT_EQ(train(set, options).ending, Ending::size_reached);
  }
}

TEST(Train, ClassicStagesMayPassAllBackground) {
  TrainingOptions options = quick_options();
  options.classic = {.positives = 20, .negatives = 50, .stages = 3, .max_false_alarm_rate = 1};
  EXPECT_EQ(Cascade::from_memory(train(badge_set(20), options).xml).stage_count(), 1);
}

// The labels lie anywhere, so no stage gets far and every limit is met.
TEST(Train, StumpsStayWithinOpenMvsLimitAndTreesComeLate) {
  TrainingSet set = badge_set(40);
  for (Labels& labels : set.photos) labels.objects = {{30, 30, 30, 30}};
  TrainingOptions options = quick_options();
  options.effort = 0.03;
  options.max_nodes = 300;
  const TrainedCascade stumps = train(set, options);
  EXPECT_EQ(stumps.ending, Ending::size_reached);
  const auto stages = model::parse_xml(stumps.xml).stages;
  EXPECT_EQ(std::ranges::max(stages, {}, [](const auto& stage) { return stage.trees.size(); }).trees.size(),
            255);

  options.depth = 2;
  const auto trees = model::parse_xml(train(set, options).xml).stages.back().trees;
  EXPECT_EQ(trees.front().nodes.size(), 1);
  EXPECT_EQ(trees.back().nodes.size(), 3);
}

TEST(Train, BackgroundThatDoesNotFitTakesTurns) {
  TrainingSet set = badge_set(30, 300);
  std::atomic<int> opened = 0;
  set.open = [&, open = set.open](std::size_t photo, const TrainingSet::Reader& read) {
    ++opened, open(photo, read);
  };
  TrainingOptions options = quick_options();
  options.false_rate = 1e-3;
  static_cast<void>(train(set, options));
  EXPECT_EQ(opened.exchange(0), 30);
  options.memory_mb = 1;
  EXPECT_GE(tally_of(train(set, options).xml).found, 28);
  EXPECT_GT(opened, 60);
}

TEST(Train, ChoosesTheWindowFromTheBoxes) {
  TrainingSet set = badge_set(3);
  for (Labels& labels : set.photos) labels.objects = {{5, 20, 80, 20}};
  TrainingOptions options = quick_options();
  options.window = {};
  options.max_nodes = 1;
  EXPECT_EQ(Cascade::from_memory(train(set, options).xml).window(), (Size{48, 12}));
}

TEST(Train, NamesWhatItCannotLearnFrom) {
  const auto message = [](auto change) {
    TrainingSet set = badge_set(3);
    TrainingOptions options = quick_options();
    change(set, options);
    return message_of<Error>([&] { return train(set, options); });
  };
  using Set = TrainingSet&;
  using Choices = TrainingOptions&;
  EXPECT_THAT(message([](Set set, Choices) { set.photos.assign(3, {}); }),
              HasSubstr("no photo has a labelled"));
  EXPECT_THAT(message([](Set set, Choices) { set.photos.assign(3, {{{0, 0, 96, 96}}, {}, false}); }),
              HasSubstr("no background"));
  EXPECT_THAT(message([](Set set, Choices) { set.photos[1].objects[0].width = NAN; }),
              HasSubstr("photo 1 has a box"));
  EXPECT_THAT(message([](Set set, Choices) { set.photos[2].objects[0].x = 500; }),
              HasSubstr("photo 2: a box lies"));
  EXPECT_THAT(message([](Set set, Choices) { set.open = [](std::size_t, const auto&) {}; }),
              HasSubstr("no pixels"));
  EXPECT_THAT(message([](Set, Choices options) { options.window = {120, 120}; }),
              HasSubstr("as large as the window"));
  EXPECT_EQ(message([](Set, Choices options) { options.speed = 0; }), "speed must be from 0.1 to 10");
  EXPECT_THAT(message([](Set, Choices options) { options.resume = "<html>"; }), HasSubstr("cannot load"));
  const GreyImage flat{96, 96, std::vector<std::uint8_t>(96UZ * 96, 90)};
  EXPECT_THAT(message([&](Set set, Choices) {
                set.open = [&](std::size_t, const auto& read) { read(view_of(flat)); };
              }),
              HasSubstr("flat"));
}

}  // namespace
}  // namespace haar::test
