#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <haardetect/haardetect.hpp>
#include <vector>

#include "tests/support/detections.hpp"

namespace haar {
namespace {

using test::GreyImage;
using test::view_of;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using Ids = std::vector<int>;

constexpr double kRate = 20;
constexpr Box kHead = {90, 45, 130, 140};  // Of the portrait.
constexpr Options kUsual = {.min_size = {40, 40}};
// So coarse that the face has few neighbours.
constexpr Options kCoarse = {.scale_factor = 1.4, .min_neighbors = 1, .min_size = {40, 40}};

const Search& faces() {
  static const Search search({.cascades = {Cascade::builtin("frontalface_alt2")}});
  return search;
}

// A flat frame with a head at each of those distances from the left.
GreyImage scene(const std::vector<int>& lefts, int zoom = 1) {
  GreyImage image{480 * zoom, 160 * zoom, {}};
  image.pixels.assign(static_cast<std::size_t>(image.width) * image.height, 110);
  for (const int left : lefts) {
    for (int y = 0; y < kHead.height * zoom; ++y) {
      for (int x = 0; x < kHead.width * zoom; ++x) {
        image.pixels[(y + 10 * zoom) * image.width + left * zoom + x] =
            test::portrait().plane().row(kHead.y + y / zoom)[kHead.x + x / zoom];
      }
    }
  }
  return image;
}

// Shows a tracker frames at a steady rate.
struct Film {
  explicit Film(const Options& options = kUsual, const TrackerOptions& tracking = {})
      : tracker(faces(), options, tracking) {}

  // Gives the last of the frames.
  TrackedFrame show(const GreyImage& image, int count = 1) {
    TrackedFrame last;
    for (int i = 0; i < count; ++i) last = tracker.update(view_of(image), frames++ / kRate);
    return last;
  }

  Tracker tracker;
  int frames = 0;
};

Ids ids_from_the_left(TrackedFrame frame) {
  std::ranges::sort(frame.faces, {}, [](const Face& face) { return face.box.x; });
  Ids ids;
  for (const Face& face : frame.faces) {
    if (face.seen) ids.push_back(face.id);
  }
  return ids;
}

TEST(Tracker, GivesTheDetectionsOfItsSearchAndAClearFaceItsIdAtOnce) {
  const GreyImage image = scene({20});
  const TrackedFrame frame = Film().show(image);
  ASSERT_EQ(frame.detections, faces().find(view_of(image), kUsual));
  EXPECT_THAT(frame.ids, ElementsAre(1));
  EXPECT_THAT(frame.faces, ElementsAre(Face{frame.detections[0], 1, true, true}));
}

TEST(Tracker, MovingFacesKeepTheirIds) {
  Film film;
  film.show(scene({340}), 8);
  film.show(scene({0, 340}), 8);
  for (int step = 0; step < 10; ++step) {
    EXPECT_EQ(ids_from_the_left(film.show(scene({12 * step, 340 - 8 * step}))), (Ids{2, 1}));
  }
}

TEST(Tracker, AnIdOutlastsAGapAsLongAsTheFaceHadStayedUpToALimit) {
  const auto ids_after = [](double stay, double gap) {
    Film film;
    film.show(scene({20}));
    film.frames = static_cast<int>(stay * kRate);
    film.show(scene({20}));
    film.show(scene({}), static_cast<int>(gap * kRate));
    return ids_from_the_left(film.show(scene({20})));
  };
  EXPECT_EQ(ids_after(0.1, 1), Ids{1});
  EXPECT_EQ(ids_after(0.1, 2), Ids{2});
  EXPECT_EQ(ids_after(60, 4), Ids{1});
  EXPECT_EQ(ids_after(60, 6), Ids{2});
}

TEST(Tracker, AMissingFaceStaysForAMomentAndThenEnds) {
  Film film;
  const Box box = film.show(scene({20})).faces.at(0).box;
  const Face missing = film.show(scene({}), 3).faces.at(0);
  EXPECT_EQ(missing.box, box);
  EXPECT_FALSE(missing.seen);
  EXPECT_THAT(film.show(scene({}), 6).faces, IsEmpty());
  Ids ended;
  while (film.frames < 3 * kRate) std::ranges::copy(film.show(scene({})).ended, std::back_inserter(ended));
  EXPECT_EQ(ended, Ids{1});
}

TEST(Tracker, AWeakFaceEarnsItsIdByStaying) {
  Film film(kCoarse);
  const TrackedFrame first = film.show(scene({20}));
  ASSERT_LT(first.detections.at(0).neighbors, 10);
  EXPECT_THAT(first.ids, ElementsAre(std::nullopt));
  EXPECT_THAT(film.show(scene({20}), 5).faces, IsEmpty());
  EXPECT_THAT(film.show(scene({20})).ids, ElementsAre(1));
  EXPECT_EQ(film.tracker.tracks().at(0).first.frame, 0);
}

TEST(Tracker, AFlickeringBoxNeverGetsAnId) {
  Film film(kCoarse);
  for (int i = 0; i < 20; ++i) {
    EXPECT_THAT(film.show(scene({20})).ids, ElementsAre(std::nullopt));
    film.show(scene({}), 3);
  }
  EXPECT_THAT(film.tracker.tracks(), IsEmpty());
}

TEST(Tracker, SteadyFalseBoxesOfAStillPictureGetNoIds) {
  GreyImage negative = test::portrait();
  for (std::uint8_t& pixel : negative.pixels) pixel = 255 - pixel;
  Film film({.min_neighbors = 0});
  const TrackedFrame last = film.show(negative, 10);
  ASSERT_THAT(last.detections, testing::Not(IsEmpty()));
  EXPECT_THAT(film.tracker.tracks(), IsEmpty());
}

TEST(Tracker, SeveralBoxesOnOneFaceAreOneFace) {
  Film film({.min_neighbors = 0, .min_size = {60, 60}});
  EXPECT_GT(film.show(scene({20}), 10).detections.size(), 10);
  EXPECT_EQ(film.tracker.tracks().size(), 1);
}

TEST(Tracker, BoxesJitterLessThanDetections) {
  Film film;
  TrackedFrame before = film.show(scene({20}));
  int raw = 0;
  int smoothed = 0;
  for (int i = 1; i < 10; ++i) {
    const TrackedFrame frame = film.show(scene({20 + 4 * (i % 2)}));
    raw += std::abs(frame.detections.at(0).box.x - before.detections.at(0).box.x);
    smoothed += std::abs(frame.faces.at(0).box.x - before.faces.at(0).box.x);
    before = frame;
  }
  EXPECT_LT(smoothed, raw / 2);
}

TEST(Tracker, BetweenWholeScansItFindsOnlyWhatItFollows) {
  Film film(kUsual, {.every = 5});
  film.show(scene({0}));
  for (int frame = 1; frame < 12; ++frame) {
    const GreyImage image = scene({10 * frame, 340});
    const TrackedFrame tracked = film.show(image);
    ASSERT_EQ(tracked.detections.size(), frame < 5 ? 1 : 2) << frame;
    const std::vector<Finding> whole = faces().find(view_of(image), kUsual);
    for (const Finding& found : tracked.detections) {
      // The grid of windows starts at another pixel.
      EXPECT_TRUE(std::ranges::any_of(whole, [&](const Finding& other) {
        return std::abs(other.box.x - found.box.x) + std::abs(other.box.y - found.box.y) < 10;
      }));
    }
  }
  EXPECT_EQ(film.tracker.tracks().size(), 2);
}

TEST(Tracker, FacesSideBySideAreEachFoundOnceBetweenWholeScans) {
  Film film(kUsual, {.every = 9});
  EXPECT_EQ(film.show(scene({20, 130}), 8).detections.size(), 2);
}

TEST(Tracker, KeepsToTheLimitsOnSizeBetweenWholeScans) {
  Film film({.min_size = {85, 85}, .max_size = {95, 95}}, {.every = 9});
  const int width = film.show(scene({20}), 3).detections.at(0).box.width;
  EXPECT_THAT(width, testing::AllOf(testing::Ge(85), testing::Le(95)));
}

TEST(Tracker, AFaceKeepsItsIdWhenTheVideoChangesSize) {
  Film film(kUsual, {.every = 9});
  film.show(scene({300}));
  EXPECT_EQ(ids_from_the_left(film.show(scene({300}, 2))), Ids{1});
  EXPECT_EQ(ids_from_the_left(film.show(scene({300}))), Ids{1});
}

TEST(Tracker, GoingBackInTimeEndsEveryTrack) {
  Film film;
  film.show(scene({20}), 2);
  film.frames = 0;
  const TrackedFrame frame = film.show(scene({20}));
  EXPECT_EQ(frame.ended, Ids{1});
  EXPECT_EQ(ids_from_the_left(frame), Ids{2});
}

TEST(Tracker, SummarisesATrackUnderTheCallersFrameNumbers) {
  Tracker tracker(faces(), kUsual);
  std::vector<Sighting> all;
  std::int64_t latest_best = -1;
  for (int i = 0; i < 6; ++i) {
    const GreyImage image = scene({20 + 3 * i});
    const TrackedFrame frame = tracker.update(view_of(image), i / kRate, 10 * i);
    all.push_back({std::int64_t{10} * i, i / kRate, static_cast<const Detection&>(frame.detections.at(0))});
    if (frame.faces.at(0).best) latest_best = all.back().frame;
  }
  const Sighting best =
      std::ranges::max(all, {}, [](const Sighting& one) { return one.detection.neighbors; });
  EXPECT_THAT(tracker.tracks(), ElementsAre(Track{1, all.front(), all.back(), best, 6}));
  EXPECT_EQ(latest_best, best.frame);
}

TEST(Tracker, TakesOnlyTheBiggestIfAsked) {
  const GreyImage image = scene({20, 300});
  const TrackedFrame frame = Film(kUsual, {.biggest = true}).show(image);
  ASSERT_EQ(frame.detections.size(), 1);
  EXPECT_THAT(faces().find(view_of(image), kUsual),
              Each(testing::Field(&Finding::box,
                                  testing::Field(&Box::width, testing::Le(frame.detections[0].box.width)))));
}

TEST(Tracker, RefusesBadArgumentsAndIsUnchangedByThem) {
  EXPECT_THROW(Tracker(faces(), {}, {.every = 0}), ArgumentError);
  EXPECT_THROW(Tracker(faces(), {.scale_factor = 1}), ArgumentError);
  Film film(kUsual, {.every = 9});
  const GreyImage image = scene({20});
  film.show(image);
  EXPECT_THROW(film.tracker.update(view_of(image), NAN), ArgumentError);
  EXPECT_THROW(film.tracker.update({nullptr, image.width, image.height}, 100), ArgumentError);
  EXPECT_EQ(ids_from_the_left(film.show(image)), Ids{1});
  EXPECT_EQ(film.tracker.tracks().at(0).last.frame, 1);
}

}  // namespace
}  // namespace haar
