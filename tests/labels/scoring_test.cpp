#include <gtest/gtest.h>

#include "apps/haarscore/curve.hpp"
#include "apps/haarscore/matching.hpp"

namespace haar::apps {
namespace {

using Indices = std::vector<std::size_t>;
using Regions = std::vector<Region>;

TEST(Matching, ABoxTakesTheFreeObjectThatItOverlapsMost) {
  const Labels labels{.objects = {{0, 0, 10, 10}, {2, 0, 10, 10}, {50, 50, 10, 10}}};
  const Region box{2, 0, 10, 10};
  EXPECT_EQ(match(Regions{box}, labels, 0.4).missed_objects, (Indices{0, 2}));
  const Errors errors = match(Regions{box, box, box}, labels, 0.4);
  EXPECT_EQ(errors.missed_objects, Indices{2});
  EXPECT_EQ(errors.false_boxes, Indices{2});
}

TEST(Matching, TheLeastOverlapItselfMatches) {
  const Labels labels{.objects = {{0, 0, 10, 10}}};
  EXPECT_EQ(match(Regions{{0, 0, 10, 4}}, labels, 0.4).false_boxes, Indices{});
  EXPECT_EQ(match(Regions{{0, 0, 10, 3.9}}, labels, 0.4).false_boxes, Indices{0});
}

TEST(Matching, BoxesOnIgnoredRegionsAndCropsAreNotFalse) {
  const Regions boxes = {{10, 10, 10, 10}, {96, 10, 10, 10}, {200, 200, 30, 22}};
  const Labels crowd{.ignored = {{0, 0, 100, 100}, {200, 200, 15, 20}}};
  EXPECT_EQ(match(boxes, crowd, 0.4).false_boxes, Indices{1});
  EXPECT_EQ(match(boxes, {.has_background = false}, 0.4).false_boxes, Indices{});
}

TEST(Curve, AveragePrecisionTakesTheBestPrecisionAtEachRecallOrAbove) {
  const Curve curve{8, {{1, 6, 18}, {2, 4, 4}, {3, 2, 6}, {4, 1, 0}}};
  EXPECT_EQ(curve.average_precision(), (1 * 1 + 3 * 0.5 + 2 * 0.25) / 8);
  EXPECT_EQ(Curve{8}.average_precision(), 0);
}

TEST(Curve, TheBestOfEqualsIsNearestToTheUsualSetting) {
  const Curve curve{4, {{1, 4, 9}, {2, 4, 0}, {3, 4, 0}, {4, 4, 0}, {5, 3, 0}}};
  EXPECT_EQ(curve.best(1).min_neighbors, 2);
  EXPECT_EQ(curve.best(3).min_neighbors, 3);
  EXPECT_EQ(curve.best(9).min_neighbors, 4);
}

}  // namespace
}  // namespace haar::apps
