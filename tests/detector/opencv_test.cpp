// <haardetect/opencv.hpp> and the grouping, against OpenCV itself.
#include <gmock/gmock.h>

#include <haardetect/opencv.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>
#include <tuple>

#include "detector/group/group.hpp"
#include "tests/detector/oracle.hpp"
#include "tests/support/detections.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random.hpp"

namespace haar::test {
namespace {

using testing::HasSubstr;
using Boxes = std::vector<cv::Rect>;

cv::Mat photo() { return cv::imread(data_file("astronaut.jpg"))({100, 0, 300, 260}); }

// A program's calls, the same for either class.
template <class Classifier>
auto ported_program(const std::string& file) {
  Classifier classifier;
  const bool was_empty = classifier.empty();
  const bool loaded = classifier.load(file);
  std::vector<Boxes> boxes(8, Boxes(1));
  std::vector<std::vector<int>> counts(4, {-1});
  std::vector<std::vector<double>> weights(2, {-1});
  classifier.detectMultiScale(photo(), boxes[0]);
  classifier.detectMultiScale(photo(), boxes[1], 1.2, 1, 0 | CASCADE_SCALE_IMAGE, cv::Size(30, 30),
                              {200, 200});
  classifier.detectMultiScale(photo(), boxes[2], counts[0], 1.1, 1);
  classifier.detectMultiScale(photo(), boxes[3], counts[1], 1.1, 0, 0, {100, 100}, {50, 50});
  classifier.detectMultiScale(photo(), boxes[4], counts[2], weights[0], 1.1, 1, 0, {}, {}, true);
  classifier.detectMultiScale(photo(), boxes[5], counts[3], weights[1], 1.3, -1, 0, {-1, -1}, {}, true);
  classifier.detectMultiScale(cv::Mat(), boxes[6]);
  cv::UMat unified;
  photo().copyTo(unified);
  classifier.detectMultiScale(unified(cv::Rect(50, 40, 150, 150)), boxes[7], 1.1, 1);
  return std::tuple(was_empty, loaded, Classifier(file).empty(), classifier.getOriginalWindowSize(),
                    classifier.getFeatureType(), classifier.isOldFormatCascade(), boxes, counts, weights);
}

TEST(CascadeClassifier, PortsAProgram) {
  cv::setNumThreads(0);
  for (const auto& file : {stock_cascade_file("frontalface_default"), stock_cascade_file("lbp_frontalface"),
                           stock_cascade_file("eye"), data_file("two_stages_old.xml")}) {
    EXPECT_EQ(ported_program<CascadeClassifier>(file), ported_program<cv::CascadeClassifier>(file)) << file;
  }
}

TEST(CascadeClassifier, ReadsANodeAsItLoadsItsFile) {
  const auto raw_hits = [](const CascadeClassifier& classifier) {
    std::tuple<Boxes, std::vector<int>, std::vector<double>> hits;
    auto& [boxes, levels, weights] = hits;
    classifier.detectMultiScale(photo(), boxes, levels, weights, 1.1, 0, 0, {}, {}, true);
    EXPECT_FALSE(boxes.empty());
    return hits;
  };
  for (const auto& file : {stock_cascade_file("eye_tree_eyeglasses"), stock_cascade_file("lbp_frontalface"),
                           data_file("two_stages_old.xml")}) {
    const cv::FileStorage storage(read_file(file), cv::FileStorage::MEMORY);
    CascadeClassifier classifier;
    ASSERT_TRUE(classifier.read(storage.getFirstTopLevelNode())) << classifier.load_error();
    EXPECT_EQ(raw_hits(classifier), raw_hits(CascadeClassifier(file))) << file;
    EXPECT_FALSE(classifier.read(storage.root()));
    EXPECT_THAT(classifier.load_error(), HasSubstr("holds no cascade"));
    EXPECT_FALSE(classifier.read(storage["absent"]));
    EXPECT_THROW(classifier.isOldFormatCascade(), cv::Exception);
  }
}

TEST(CascadeClassifier, LeavesLevelsEmptyUnlessAsked) {
  Boxes boxes;
  std::vector<int> levels{1};
  std::vector<double> weights{1};
  CascadeClassifier("frontalface_alt2").detectMultiScale(photo(), boxes, levels, weights);
  EXPECT_EQ(boxes, Detector(stock_faces()).detect(photo()));
  EXPECT_TRUE(levels.empty() && weights.empty());
}

TEST(CascadeClassifier, RemembersWhyALoadFailed) {
  CascadeClassifier classifier("eye");
  Boxes boxes;
  const auto error_of_detect = [&](double scale_factor) {
    return message_of<cv::Exception>([&] { classifier.detectMultiScale(photo(), boxes, scale_factor); });
  };
  EXPECT_THAT(error_of_detect(1), HasSubstr("scale_factor"));
  EXPECT_FALSE(classifier.load("missing/face.xml"));
  EXPECT_TRUE(classifier.empty());
  EXPECT_THAT(classifier.load_error(), HasSubstr("'missing/face.xml': No such file"));
  EXPECT_THAT(error_of_detect(1.1), HasSubstr(classifier.load_error()));
  EXPECT_TRUE(classifier.load("eye"));
  EXPECT_EQ(classifier.load_error(), "");
}

TEST(OpenCvImages, AllKindsGiveTheSameBoxes) {
  const cv::Mat bgr = photo();
  const Boxes expected = detect(bgr);
  ASSERT_EQ(expected.size(), 1);
  cv::Mat1b grey;
  cv::Mat bgra;
  cv::Mat deep;
  cv::Mat real;
  cv::UMat unified;
  cv::cvtColor(bgr, grey, cv::COLOR_BGR2GRAY);
  cv::cvtColor(bgr, bgra, cv::COLOR_BGR2BGRA);
  bgr.convertTo(deep, CV_16U, 257);
  bgr.convertTo(real, CV_32F, 1.0 / 255);
  bgr.copyTo(unified);
  const auto expect_same = [&](const auto&... images) {
    EXPECT_THAT((std::vector{Detector().detect(images)..., detect(images)...}), testing::Each(expected));
  };
  expect_same(bgr, grey, bgra, deep, real, unified, grey + 0, cv::_InputArray(grey));
  EXPECT_EQ(to_rect(Detector().detect(haar::view_of(bgr)).at(0).box), expected[0]);
}

TEST(OpenCvImages, ASensorsBitsAreFoundInSixteen) {
  const cv::Mat bgr = photo();
  const std::vector<cv::Rect> expected = detect(bgr);
  ASSERT_EQ(expected.size(), 1);
  for (const int factor : {1, 16, 64}) {
    cv::Mat sensor;
    cv::Mat opaque;
    bgr.convertTo(sensor, CV_16U, factor, factor - 1);
    cv::cvtColor(sensor, opaque, cv::COLOR_BGR2BGRA);
    EXPECT_EQ(cv::norm(detail::in_full_range(sensor), bgr), 0);
    EXPECT_EQ(detect(sensor), expected);
    EXPECT_EQ(Detector().detect(opaque), expected);
  }
}

TEST(OpenCvImages, SearchesAndTrackersTakeMatricesAndSizes) {
  const cv::Mat image = photo();
  const Options options{.min_size = cv::Size(60, 70), .max_size = image.size()};
  EXPECT_EQ(std::pair(options.min_size, options.max_size), std::pair(Size(60, 70), Size(300, 260)));
  const Search search({.mirror = true});
  const std::vector<Finding> expected = search.find(haar::view_of(image), options);
  ASSERT_EQ(expected.size(), 1);
  EXPECT_EQ(search.find(image, options), expected);
  EXPECT_EQ(Tracker(search, options).update(image + 0, 0).detections, expected);
}

TEST(OpenCvImages, DetectLeavesOutSpecksUnlessGivenAMinimum) {
  cv::Mat3b panorama(100, 6000, cv::Vec3b(128, 128, 128));
  cv::resize(photo(), panorama(cv::Rect(0, 0, 107, 80)), {107, 80}, 0, 0, cv::INTER_AREA);
  EXPECT_EQ(detect(panorama).size(), 0);
  EXPECT_EQ(detect(panorama, {.min_size = {1, 1}}).size(), 1);
  EXPECT_EQ(Detector().detect(panorama).size(), 1);
  EXPECT_THAT(message_of<ArgumentError>([&] { return detect(panorama, {.min_share = 5}); }),
              HasSubstr("min_share"));
}

TEST(OpenCvImages, OthersAreNamedInTheError) {
  const auto error_of = [](const cv::Mat& image) {
    return message_of<ArgumentError>([&] { return detect(image); });
  };
  EXPECT_THAT(error_of(cv::Mat(30, 30, CV_32SC1)), HasSubstr("CV_32SC1"));
  EXPECT_THAT(error_of(cv::Mat(30, 30, CV_8UC(5))), HasSubstr("channels"));
  EXPECT_THAT(error_of(cv::Mat(std::vector{3, 30, 30}, CV_8UC1)), HasSubstr("3 dimensions"));
}

TEST(OpenCvImages, AGpuMatIsDeviceMemory) {
  std::vector<std::uint8_t> never_read(512UZ * 30);
  const cv::cuda::GpuMat image(30, 40, CV_8UC3, never_read.data(), 512);
  const ImageView view = haar::view_of(image);
  EXPECT_EQ(std::tuple(view.data, view.width, view.height, view.channels, view.row_stride, view.memory),
            std::tuple(never_read.data(), 40, 30, Channels::bgr, 512, Memory::device));
  EXPECT_THAT(message_of<ArgumentError>([&] { return Detector(Cascade(), {Backend::cpu}).detect(image); }),
              HasSubstr("on a GPU"));
}

// Clusters of near sizes, which chain and nest, and which straddle the tolerance.
std::vector<Detection> random_hits(Random& random) {
  const int field = random.between(10, 1500);
  std::vector<Detection> hits;
  for (int clusters = random.between(0, 40); clusters > 0; --clusters) {
    const int width = random.between(3, random.one_in(3) ? 400 : 60);
    const int height = random.one_in(2) ? width : random.between(3, 2 * width);
    const cv::Point corner(random.between(0, field), random.between(0, field));
    const int scatter = random.between(1, width);
    for (int count = random.between(1, 25); count > 0; --count) {
      const int growth = 10 + random.between(0, 4);
      const Box box{corner.x + random.between(0, scatter), corner.y + random.between(0, scatter),
                    width * growth / 10, height * growth / 10};
      hits.push_back({box, 1, random.real(-5, 5)});
    }
  }
  if (random.one_in(4)) return hits;
  std::ranges::sort(hits, {}, [](const Detection& hit) {
    return std::tuple(hit.box.width, hit.box.height, hit.box.y, hit.box.x);
  });
  return hits;
}

std::vector<Detection> grouped_by_opencv(const std::vector<Detection>& hits, int min_neighbors) {
  Boxes boxes = ImageAdapter<cv::Mat>::results(hits);
  Boxes same_boxes = boxes;
  std::vector<int> neighbors;
  std::vector<int> levels(hits.size(), 1);
  std::vector<double> scores(hits.size());
  std::ranges::transform(hits, scores.begin(), &Detection::score);
  cv::groupRectangles(boxes, neighbors, min_neighbors);
  cv::groupRectangles(same_boxes, levels, scores, min_neighbors);
  return to_detections(boxes, neighbors, scores);
}

TEST(Grouping, EqualsGroupRectangles) {
  for (std::uint32_t seed = 0; seed < 2000; ++seed) {
    Random random(seed);
    const std::vector<Detection> hits = random_hits(random);
    const int min_neighbors = random.between(1, 4);
    ASSERT_TRUE(same(group_hits(hits, min_neighbors), grouped_by_opencv(hits, min_neighbors))) << seed;
  }
}

// Each way to call it, the same for either function.
auto all_groupings(const auto& group, const Boxes& given, int threshold, double eps, Random random) {
  std::vector<Boxes> boxes(4, given);
  std::vector<std::vector<int>> levels{{7}, {}, {}};
  std::vector<std::vector<double>> weights(2);
  for (std::size_t i = 0; i < given.size(); ++i) {
    levels[1].push_back(random.between(-1, 2));
    weights[0].push_back(random.real(-5, 5));
  }
  group(boxes[0], threshold, eps);
  group(boxes[1], levels[0], threshold, eps);
  group(boxes[2], levels[1], weights[0], threshold, eps);
  group(boxes[3], threshold, eps, &levels[2], &weights[1]);
  return std::tuple(boxes, levels, weights);
}

TEST(Grouping, StandsInForGroupRectangles) {
  const auto ours = [](auto&&... arguments) { haar::groupRectangles(arguments...); };
  const auto theirs = [](auto&&... arguments) { cv::groupRectangles(arguments...); };
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    Boxes boxes = detail::rects_of(random_hits(random));
    // Some lie left of the origin, and some have no width or a negative one.
    const int shrink = random.one_in(4) ? 10 : 0;
    for (cv::Rect& box : boxes) box = {box.x - 500, box.y - 500, box.width - shrink, box.height};
    const int threshold = random.between(-1, 3);
    const double eps = std::array{0.2, 0.0, -0.01, 0.05, 0.5, 3.0, random.real(0, 1)}[seed % 7];
    ASSERT_EQ(all_groupings(ours, boxes, threshold, eps, random),
              all_groupings(theirs, boxes, threshold, eps, random))
        << seed;
  }
  Boxes far_out{{1 << 30, 0, 1, 1}};
  EXPECT_THAT(message_of<cv::Exception>([&] { haar::groupRectangles(far_out, 1); }), HasSubstr("limit"));
}

TEST(Grouping, SumsPast32Bits) {
  const std::vector<Detection> hits(1 << 12, {{1 << 19, 1 << 19, 20, 20}, 1, 0});
  EXPECT_TRUE(same(group_hits(hits, 3), {{hits[0].box, 1 << 12, 0}}));
}

TEST(Grouping, PutsMostNeighboursFirstAndKeepsTiesInScanOrder) {
  const Detector detector(Cascade::builtin("eye"));
  const GreyImage image = tiled_portrait(640, 480);
  std::vector<Detection> found = detector.detect(view_of(image), {.min_neighbors = 1, .order = Order::scan});
  ASSERT_FALSE(std::ranges::is_sorted(found, std::greater(), &Detection::neighbors));
  std::ranges::stable_sort(found, std::greater(), &Detection::neighbors);
  EXPECT_TRUE(same(detector.detect(view_of(image), {.min_neighbors = 1}), found));
}

}  // namespace
}  // namespace haar::test
