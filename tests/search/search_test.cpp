#include <gmock/gmock.h>

#include <cmath>
#include <deque>
#include <future>
#include <haardetect/haardetect.hpp>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <set>

#include "detector/search/merge.hpp"
#include "detector/search/view.hpp"
#include "tests/detector/fixtures.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_cascade.hpp"

namespace haar::test {
namespace {

using testing::HasSubstr;

constexpr Settings kCpu{.backend = Backend::cpu};

cv::Mat photo() { return cv::Mat(portrait().pixels, true).reshape(1, portrait().height); }

ImageView view(const cv::Mat& image) {
  return {image.data,
          image.cols,
          image.rows,
          image.channels() == 3 ? Channels::bgr : Channels::grey,
          static_cast<std::ptrdiff_t>(image.step),
          image.depth() == CV_32F ? Sample::f32 : Sample::u8};
}

cv::Rect rect_of(const Box& box) { return {box.x, box.y, box.width, box.height}; }
cv::Point2d centre_of(const Box& box) { return {box.x + box.width / 2.0, box.y + box.height / 2.0}; }
std::vector<Detection> detections_of(const std::vector<Finding>& found) {
  return {found.begin(), found.end()};
}
Box face() { return Detector(stock_faces(), kCpu).detect(view(photo())).at(0).box; }

// The photo, leaning clockwise about the centre of its face, which lands in the middle.
cv::Mat leaning_photo(double angle) {
  const cv::Point2d centre = centre_of(face());
  cv::Mat_<double> matrix = cv::getRotationMatrix2D(centre, -angle, 1);
  matrix(0, 2) += 110 - centre.x;
  matrix(1, 2) += 90 - centre.y;
  cv::Mat turned;
  cv::warpAffine(photo(), turned, matrix, {220, 180}, cv::INTER_CUBIC, cv::BORDER_REPLICATE);
  return turned;
}

// Some hits everywhere, in a window that is neither square nor symmetric.
Cascade lopsided_cascade() {
  return Cascade::from_memory(random_cascade_xml({.width = 12, .height = 8, .stages = 4, .lbp = true}, 1));
}

SearchPlan plan_with_everything() {
  return {.cascades = {stock_faces(), Cascade::builtin("profileface")},
          .angles = {0, 30},
          .mirror = true,
          .thorough = true,
          .within = {Cascade::builtin("eye"), lopsided_cascade()}};
}

class Searching : public BackendTest {
 protected:
  static std::vector<Finding> find(SearchPlan plan, const cv::Mat& image, const Options& options = {}) {
    if (plan.cascades.empty()) plan.cascades = {stock_faces()};
    return Search(plan, {.backend = GetParam()}).find(view(image), options);
  }
};

TEST_P(Searching, OnePlainViewIsTheDetector) {
  const cv::Mat image = photo();
  for (const Options& options : {Options{}, Options{.min_neighbors = 0}, Options{.order = Order::scan}}) {
    const std::vector<Detection> expected = Detector(lopsided_cascade(), kCpu).detect(view(image), options);
    ASSERT_FALSE(expected.empty());
    EXPECT_TRUE(same(detections_of(find({{lopsided_cascade()}}, image, options)), expected));
    if (options.min_neighbors == 0) continue;
    const SearchPlan with_parts{{lopsided_cascade()}, {360, -0.0}, false, false, {Cascade::builtin("eye")}};
    EXPECT_TRUE(same(detections_of(find(with_parts, image, options)), expected));
  }
}

// Each finding's outline must cover just the pixels that the detector's box covers in the rearranged photo.
TEST_P(Searching, QuarterTurnsAndMirrorsLoseNoPixel) {
  constexpr Options kRaw{.scale_factor = 2, .min_neighbors = 0};
  const cv::Mat image = photo()({100, 60, 64, 48});
  cv::Mat numbers(image.size(), CV_32S);
  std::ranges::iota(std::span(numbers.ptr<int>(), numbers.total()), 0);
  cv::Mat upright = image.clone();
  cv::Mat upright_numbers = numbers.clone();
  for (const double angle : {0, 90, 180, -90}) {
    const std::vector<Finding> found = find({{lopsided_cascade()}, {angle}, true}, image, kRaw);
    auto next = found.begin();
    for (const bool mirrored : {false, true}) {
      for (const Detection& hit : Detector(lopsided_cascade(), kCpu).detect(view(upright), kRaw)) {
        ASSERT_NE(next, found.end());
        const cv::Size size(hit.box.width, hit.box.height);
        const cv::Point2d half = std::abs(angle) == 90 ? cv::Point2d(size.height, size.width) / 2
                                                       : cv::Point2d(size.width, size.height) / 2;
        const cv::Rect outline(centre_of(next->box) - half, centre_of(next->box) + half);
        ASSERT_EQ(cv::sum(numbers(outline)), cv::sum(upright_numbers(rect_of(hit.box)))) << angle;
        ASSERT_EQ(std::tuple(next->score, next->angle, next->mirrored),
                  std::tuple(hit.score, angle, mirrored));
        ++next;
      }
      for (cv::Mat* each : {&upright, &upright_numbers}) cv::flip(each->clone(), *each, 1);
    }
    EXPECT_EQ(next, found.end());
    EXPECT_GT(found.size(), 20);
    for (cv::Mat* each : {&upright, &upright_numbers})
      cv::rotate(each->clone(), *each, cv::ROTATE_90_COUNTERCLOCKWISE);
  }
}

TEST_P(Searching, FindsALeaningFaceOnceWithItsAngleAndEyes) {
  const SearchPlan plan{
      .angles = {0, 40, -40, 100, 225}, .mirror = true, .within = {Cascade::builtin("eye")}};
  for (const double angle : {40, -40, -135}) {
    const cv::Mat image = leaning_photo(angle);
    EXPECT_TRUE(find({}, image, {.min_size = {70, 70}}).empty());
    const std::vector<Finding> found = find(plan, image, {.min_size = {70, 70}});
    ASSERT_EQ(found.size(), 1) << angle;
    EXPECT_EQ(found[0].angle, angle);
    EXPECT_LT(cv::norm(centre_of(found[0].box) - cv::Point2d(110, 90)), 5);
    ASSERT_EQ(found[0].parts.size(), 2) << angle;
    const cv::Point2d up(std::sin(angle * CV_PI / 180), -std::cos(angle * CV_PI / 180));
    for (const Finding& eye : found[0].parts) {
      EXPECT_EQ(eye.angle, angle);
      EXPECT_NEAR((centre_of(eye.box) - centre_of(found[0].box)).dot(up) / found[0].box.height, 0.12, 0.07);
    }
  }
}

TEST_P(Searching, PartsAreTheDetectionsOfEachCrop) {
  const cv::Mat image = cv::repeat(photo()({0, 0, 301, 240}), 1, 2);
  const SearchPlan plan{.within = {Cascade::builtin("eye"), lopsided_cascade()}};
  const std::vector<Finding> found = find(plan, image, {.min_size = {70, 70}});
  ASSERT_EQ(found.size(), 2);
  for (const Finding& whole : found) {
    std::vector<Finding> expected;
    for (const int cascade : {0, 1}) {
      for (Detection part : Detector(plan.within[cascade], kCpu).detect(view(image(rect_of(whole.box))))) {
        part.box.x += whole.box.x;
        part.box.y += whole.box.y;
        expected.push_back({part, 0, false, cascade});
      }
    }
    EXPECT_GT(expected.size(), 2);
    EXPECT_EQ(whole.parts, expected);
  }
}

TEST_P(Searching, SaysWhichCascadeFoundEachObject) {
  const std::vector<Cascade> cascades{Cascade::builtin("eye"), Cascade::builtin("frontalface_alt_tree"),
                                      stock_faces()};
  std::vector<int> finders;
  for (const Finding& one : find({cascades}, photo())) {
    if (rect_of(face()).contains(centre_of(one.box))) finders.push_back(one.cascade);
  }
  EXPECT_THAT(finders, testing::UnorderedElementsAre(2, 0, 0));
}

TEST_P(Searching, ThoroughFindsFacesThatLeanOrTouchTheEdge) {
  const Box box = face();
  const cv::Mat cut = photo()({box.x + 12, box.y + 10, box.width - 18, box.height - 16});
  for (const cv::Mat& image : {leaning_photo(22), cut}) {
    SCOPED_TRACE(image.cols);
    EXPECT_TRUE(find({}, image).empty());
    const std::vector<Finding> found = find({.thorough = true}, image);
    ASSERT_EQ(found.size(), 1);
    EXPECT_GT(found[0].neighbors, 3);
    EXPECT_EQ(rect_of(found[0].box) & cv::Rect({}, image.size()), rect_of(found[0].box));
    EXPECT_EQ(find({.thorough = true}, image, {.min_neighbors = found[0].neighbors - 1}), found);
    EXPECT_TRUE(find({.thorough = true}, image, {.min_neighbors = found[0].neighbors}).empty());
  }
}

TEST_P(Searching, TakesImagesTooSmallForAnyWindow) {
  const Search search(plan_with_everything(), {.backend = GetParam()});
  const cv::Mat image = photo();
  for (const Size size : {Size{0, 0}, Size{1, 50}, Size{50, 1}, Size{2, 2}, Size{3, 40}}) {
    EXPECT_TRUE(search.find({image.data, size.width, size.height}).empty());
  }
}

TEST_P(Searching, RefusesBadImagesAndCarriesOn) {
  const Search search({{stock_faces()}, {45}}, {.backend = GetParam()});
  const cv::Mat off_the_scale(40, 40, CV_32F, cv::Scalar(200));
  EXPECT_THAT(message_of<ArgumentError>([&] { return search.find(view(off_the_scale)); }), HasSubstr("0..1"));
  const ImageView vast{off_the_scale.data, 30'000, 30'000};  // No pixel is read.
  EXPECT_THAT(message_of<ArgumentError>([&] { return search.find(vast); }), HasSubstr("turned view"));
  EXPECT_EQ(search.find(view(leaning_photo(45))).size(), 1);
}

TEST_P(Searching, GivesOneAnswerOnEveryBackendAndThread) {
  cv::Mat colour;
  cv::cvtColor(leaning_photo(20), colour, cv::COLOR_GRAY2BGR);
  const std::vector<Finding> expected =
      Search(plan_with_everything(), {Backend::cpu, 1}).find(view(leaning_photo(20)));
  ASSERT_FALSE(expected.at(0).parts.empty());
  const Search search(plan_with_everything(), {.backend = GetParam()});
  const auto find_twice = [&] { return std::pair(search.find(view(colour)), search.find(view(colour))); };
  auto other_thread = std::async(std::launch::async, find_twice);
  EXPECT_EQ(find_twice(), std::pair(expected, expected));
  EXPECT_EQ(other_thread.get(), std::pair(expected, expected));
  EXPECT_EQ(search.backend(), GetParam());
}

// More views than are held at once.
TEST_P(Searching, GivesEachOfManyAnglesItsOwnHits) {
  constexpr Options kRaw{.scale_factor = 4, .min_neighbors = 0};
  const cv::Mat image = photo()({140, 80, 20, 16});
  SearchPlan plan{{lopsided_cascade()}, std::vector<double>(150), true};
  std::ranges::iota(plan.angles, 0);
  const std::vector<Finding> all = find(plan, image, kRaw);
  for (const double angle : {0, 127, 128, 149}) {
    std::vector<Finding> own = all;
    std::erase_if(own, [&](const Finding& one) { return one.angle != angle; });
    ASSERT_FALSE(own.empty());
    EXPECT_EQ(own, Search({plan.cascades, {angle}, true}, kCpu).find(view(image), kRaw));
  }
}

// The faces are not a whole number of pieces apart, so that some lie on the seams.
TEST_P(Searching, FindsEachFaceOnALongStripOnce) {
  constexpr int kFaces = 50;
  for (const double angle : {45, -20, 110}) {
    cv::Mat tile;
    cv::resize(leaning_photo(angle)({40, 25, 142, 130}), tile, {}, 0.5, 0.5, cv::INTER_AREA);
    for (const cv::Size copies : {cv::Size(kFaces, 1), cv::Size(1, kFaces)}) {
      SCOPED_TRACE(testing::Message() << angle << ' ' << copies);
      const cv::Mat strip = cv::repeat(tile, copies.height, copies.width);
      const Size size{strip.cols, strip.rows};
      ASSERT_GT(search::pieces_of(search::view_of_image(size, angle, false, 0), size).size(), 1);
      const std::vector<Finding> found =
          find({.angles = {angle}}, strip, {.scale_factor = 1.05, .min_size = {36, 36}});
      std::set<std::pair<int, int>> tiles;
      for (const Finding& one : found) {
        const cv::Point centre = centre_of(one.box);
        tiles.emplace(centre.x / tile.cols, centre.y / tile.rows);
        EXPECT_LT(cv::norm(cv::Point(centre.x % tile.cols - 35, centre.y % tile.rows - 32)), 5);
      }
      EXPECT_THAT(std::pair(found.size(), tiles.size()), testing::Pair(kFaces, kFaces));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Searching, testing::Values(Backend::cpu, Backend::cuda),
                         testing::PrintToStringParamName());

// A GPU reads pinned memory as it does its own.
TEST(SearchingCuda, TakesImagesInDeviceMemory) {
  if (cuda_devices().empty()) GTEST_SKIP() << "There is no GPU.";
  const cv::Mat grey = leaning_photo(20);
  const Search search(plan_with_everything(), {.backend = Backend::automatic});
  const std::vector<Finding> expected = Search(plan_with_everything(), kCpu).find(view(grey));
  const PinnedBuffer memory(grey.total() * sizeof(float));
  for (const int type : {CV_8U, CV_32F}) {
    cv::Mat pixels(grey.size(), type, memory.data());
    ImageView image = view(pixels);
    image.memory = Memory::device;
    if (type == CV_32F) {
      pixels = 200;
      EXPECT_THAT(message_of<ArgumentError>([&] { return search.find(image); }), HasSubstr("0..1"));
    }
    grey.convertTo(pixels, type, type == CV_32F ? 1.0 / 255 : 1);
    EXPECT_EQ(search.find(image), expected);
  }
}

TEST(Pieces, GrowWithTheLengthOfAStripAndShowEachPixelOnce) {
  for (const Size size : {Size{40'000, 30}, Size{30, 40'000}, Size{1'000'000, 2}}) {
    for (const double angle : {0.0, 1.0, 45.0, -75.0, 90.0, 200.0}) {
      const std::vector<search::Piece> pieces =
          search::pieces_of(search::view_of_image(size, angle, angle > 80, 0), size);
      std::int64_t pixels = 0;
      for (const search::Piece& piece : pieces) pixels += std::int64_t{piece.view.width} * piece.view.height;
      EXPECT_LT(pixels, std::int64_t{16} * (size.width + 32) * (size.height + 32)) << angle;

      for (int i = 0; i < 50; ++i) {
        const cv::Point2d point((size.width - 1) * (i / 49.0), (size.height - 1) * (i * 7 % 50 / 49.0));
        const auto owns_point = [&](const search::Piece& piece) {
          const auto& [width, height, x, y] = piece.view;
          const cv::Point at(cv::Matx22d(x.across, x.down, y.across, y.down).inv() *
                             (point * kernels::kViewUnit - cv::Point2d(x.origin, y.origin)));
          return cv::Rect(0, 0, width, height).contains(at) && at.y >= piece.first_own_row &&
                 at.y < piece.end_own_row;
        };
        EXPECT_EQ(std::ranges::count_if(pieces, owns_point), 1) << angle << ' ' << point;
      }
    }
  }
}

TEST(SearchPlan, NeedsFiniteAngles) {
  for (const double angle : {std::nan(""), HUGE_VAL}) {
    EXPECT_THAT(message_of<ArgumentError>([&] { return Search({.angles = {0, angle}}); }),
                HasSubstr("angles"));
  }
}

TEST(SearchPlan, KnowsTheSecondOpinionOfACascadeFromItsFile) {
  const cv::Mat image = photo();
  const Cascade from_file = Cascade::from_file(stock_cascade_file("frontalface_alt2"));
  EXPECT_EQ(Search({.cascades = {from_file}, .thorough = true}, kCpu).find(view(image)),
            Search({.cascades = {stock_faces()}, .thorough = true}, kCpu).find(view(image)));
}

std::vector<double> strengths_kept(std::vector<search::Claim> claims) {
  search::keep_strongest(claims);
  std::vector<double> strengths(claims.size());
  std::ranges::transform(claims, strengths.begin(), &search::Claim::strength);
  return strengths;
}

search::Claim claim(Box box, double strength, double angle = 0, int cascade = 0) {
  static std::deque<search::Pose> poses;
  return {{box}, strength, &poses.emplace_back(search::Pose{cascade, angle, false})};
}

TEST(Merging, ALoserDisplacesNobody) {
  EXPECT_THAT(strengths_kept({claim({0, 0, 20, 20}, 1), claim({8, 0, 20, 20}, 2), claim({16, 0, 20, 20}, 3)}),
              testing::ElementsAre(1, 3));
}

TEST(Merging, FollowsTheTurnedOutline) {
  const search::Claim lower_right = claim({70, 25, 10, 10}, 1);
  EXPECT_THAT(strengths_kept({claim({0, 0, 100, 10}, 2, 45), lower_right}), testing::ElementsAre(2));
  EXPECT_THAT(strengths_kept({claim({0, 0, 100, 10}, 2, -45), lower_right}), testing::ElementsAre(2, 1));
}

TEST(Merging, LetsAnotherCascadeFindSomethingMuchSmaller) {
  const search::Claim large = claim({0, 0, 100, 100}, 2);
  EXPECT_THAT(strengths_kept({large, claim({9, 9, 49, 49}, 1, 0, 1)}), testing::ElementsAre(2, 1));
  EXPECT_THAT(strengths_kept({large, claim({9, 9, 50, 50}, 1, 0, 1)}), testing::ElementsAre(2));
  EXPECT_THAT(strengths_kept({large, claim({9, 9, 49, 49}, 1)}), testing::ElementsAre(2));
}

}  // namespace
}  // namespace haar::test
