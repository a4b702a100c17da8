#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <haardetect/haardetect.h>

#include <array>
#include <cmath>
#include <haardetect/haardetect.hpp>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

namespace haar {
namespace {

using testing::HasSubstr;
using Detections = std::vector<Detection>;

haar_image image_of(const void* data, int width, int height) {
  haar_image image{};
  image.data = data;
  image.width = width;
  image.height = height;
  return image;
}

haar_image portrait() {
  return image_of(test::portrait().pixels.data(), test::portrait().width, test::portrait().height);
}

constexpr const char* kFaces = "frontalface_alt2";

Detections found_by_cpp(const Options& options = {}, const Cascade& cascade = Cascade::builtin(kFaces)) {
  const haar_image image = portrait();
  Detections found = Detector(cascade).detect(ImageView{image.data, image.width, image.height}, options);
  EXPECT_FALSE(found.empty());
  return found;
}

void expect_refusal(haar_status status, const std::string& words, haar_status kind = HAAR_ERROR_ARGUMENT) {
  EXPECT_EQ(status, kind) << words;
  EXPECT_THAT(haar_last_error(), HasSubstr(words));
}

class CApi : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(haar_cascade_load(kFaces, &faces), HAAR_OK);
    ASSERT_EQ(haar_detector_create(faces, nullptr, &detector), HAAR_OK);
  }
  void TearDown() override {
    haar_result_destroy(result);
    haar_detector_destroy(detector);
    haar_cascade_destroy(faces);
  }

  // Where a call puts its result.
  haar_result** output() {
    haar_result_destroy(result);
    return &result;
  }

  haar_status detect(const haar_image& image, const haar_options* options = nullptr) {
    return haar_detect(detector, &image, options, output());
  }

  [[nodiscard]] Detections found(int image = 0) const {
    Detections all;
    for (int i = 0; i < haar_result_count(result, image); ++i) {
      const haar_detection* one = haar_result_at(result, image, i);
      all.push_back({{one->x, one->y, one->width, one->height}, one->neighbors, one->score});
    }
    return all;
  }

  haar_cascade* faces = nullptr;
  haar_detector* detector = nullptr;
  haar_result* result = nullptr;
};

TEST_F(CApi, DefaultsAreThoseOfCpp) {
  haar_detector_destroy(detector);
  ASSERT_EQ(haar_detector_create(nullptr, nullptr, &detector), HAAR_OK);
  ASSERT_EQ(detect(portrait()), HAAR_OK);
  EXPECT_EQ(found(), found_by_cpp({}, Cascade()));
  EXPECT_EQ(haar_version(), version());
}

TEST_F(CApi, ForwardsEveryOption) {
  const haar_options options = {sizeof options, 0, 1.05, 56, 20, 300, 66};
  ASSERT_EQ(detect(portrait(), &options), HAAR_OK);
  EXPECT_EQ(found(), found_by_cpp({1.05, 0, {56, 20}, {300, 66}}));
}

TEST_F(CApi, SubmitsAndCollectsOnce) {
  const haar_image image = portrait();
  haar_options options = HAAR_OPTIONS_INIT;
  options.min_neighbors = 0;
  std::array<haar_pending*, 2> pending{};
  for (haar_pending*& one : pending) ASSERT_EQ(haar_submit(detector, &image, &options, &one), HAAR_OK);
  haar_detector_destroy(std::exchange(detector, nullptr));
  while (haar_pending_ready(pending[0]) == 0) std::this_thread::yield();
  EXPECT_EQ(haar_pending_get(pending[0], output()), HAAR_OK);
  EXPECT_EQ(found(), found_by_cpp({.min_neighbors = 0}));
  expect_refusal(haar_pending_get(pending[0], output()), "collected already");
  for (haar_pending* one : pending) haar_pending_destroy(one);

  expect_refusal(haar_submit(nullptr, &image, nullptr, pending.data()), "detector is null");
  expect_refusal(haar_pending_get(pending[0], output()), "pending is null");
}

TEST_F(CApi, LoadsACascadeThatTheDetectorOutlives) {
  const std::string xml = test::read_file(test::stock_cascade_file("frontalface_default"));
  haar_cascade* cascade = nullptr;
  ASSERT_EQ(haar_cascade_from_memory(xml.data(), xml.size(), &cascade), HAAR_OK);
  Size window;
  ASSERT_EQ(haar_cascade_window(cascade, &window.width, &window.height), HAAR_OK);
  EXPECT_EQ(window, (Size{24, 24}));

  haar_settings settings = HAAR_SETTINGS_INIT;
  settings.backend = HAAR_BACKEND_CPU;
  haar_detector_destroy(detector);
  ASSERT_EQ(haar_detector_create(cascade, &settings, &detector), HAAR_OK);
  haar_cascade_destroy(cascade);
  ASSERT_EQ(detect(portrait()), HAAR_OK);
  EXPECT_EQ(found(), found_by_cpp({}, Cascade::builtin("frontalface_default")));
}

TEST_F(CApi, TakesPathsAsUtf8) {
  const test::TemporaryFolder folder;
  const std::filesystem::path path = folder.path() / u8"\u00e4\u9854.xml";
  const std::u8string letters = path.u8string();
  const std::string name(letters.begin(), letters.end());
  haar_cascade* cascade = nullptr;
  expect_refusal(haar_cascade_load(name.c_str(), &cascade), name, HAAR_ERROR_CASCADE);
  std::filesystem::copy_file(test::data_file("two_stages.xml"), path);
  EXPECT_EQ(haar_cascade_load(name.c_str(), &cascade), HAAR_OK);
  haar_cascade_destroy(cascade);
}

TEST_F(CApi, ReadsPlanarColumnMajorDoubles) {
  const test::GreyImage& grey = test::portrait();
  const std::ptrdiff_t plane = std::ssize(grey.pixels);
  std::vector<double> samples(3 * plane);
  for (std::ptrdiff_t i = 0; i < std::ssize(samples); ++i) {
    samples[i] = grey.pixels[i % grey.height * grey.width + i % plane / grey.height] / 255.0;
  }
  haar_image image = image_of(samples.data(), grey.width, grey.height);
  image.channels = HAAR_RGB;
  image.sample = HAAR_F64;
  image.row_stride = sizeof(double);
  image.pixel_stride = grey.height * image.row_stride;
  image.channel_stride = plane * image.row_stride;
  ASSERT_EQ(detect(image), HAAR_OK);
  EXPECT_EQ(found(), found_by_cpp());

  samples[0] = NAN;
  expect_refusal(detect(image), "NaN");
}

TEST_F(CApi, KeepsTheImagesOfABatchApart) {
  const std::array images = {image_of(nullptr, 0, 0), portrait()};
  ASSERT_EQ(haar_detect_batch(detector, images.data(), 2, nullptr, output()), HAAR_OK);
  EXPECT_EQ(found(0), Detections());
  EXPECT_EQ(found(1), found_by_cpp());
  EXPECT_EQ(haar_result_count(result, 2), 0);
  EXPECT_EQ(haar_result_count(result, -1), 0);
  EXPECT_EQ(haar_result_at(result, 0, 0), nullptr);
  EXPECT_EQ(haar_result_at(result, 1, -1), nullptr);
  EXPECT_EQ(haar_detect_batch(detector, nullptr, 0, nullptr, output()), HAAR_OK);
}

TEST_F(CApi, StepsThroughAStackEitherWay) {
  std::vector<std::uint8_t> block = test::portrait().pixels;
  const std::ptrdiff_t slice = std::ssize(block);
  block.resize(2 * slice);
  haar_image first = portrait();
  first.data = block.data();
  ASSERT_EQ(haar_detect_stack(detector, &first, 2, 0, nullptr, output()), HAAR_OK);
  EXPECT_EQ((std::array{found(0), found(1)}), (std::array{found_by_cpp(), Detections()}));
  first.data = block.data() + slice;
  ASSERT_EQ(haar_detect_stack(detector, &first, 2, -slice, nullptr, output()), HAAR_OK);
  EXPECT_EQ((std::array{found(0), found(1)}), (std::array{Detections(), found_by_cpp()}));
}

TEST_F(CApi, FindsNothingInImagesSmallerThanTheWindow) {
  const std::vector<std::uint8_t> pixels(100'000);
  for (const Size size : {Size{0, 0}, {0, 50}, {19, 19}, {1, 100'000}, {100'000, 1}}) {
    ASSERT_EQ(detect(image_of(pixels.data(), size.width, size.height)), HAAR_OK);
    EXPECT_EQ(found(), Detections());
  }
}

TEST_F(CApi, NamesTheFaultyFieldOfAnImage) {
  const auto refused = [&](auto haar_image::* field, auto value, const char* name) {
    haar_image image = portrait();
    image.*field = value;
    expect_refusal(detect(image), name);
    EXPECT_EQ(result, nullptr);
  };
  refused(&haar_image::data, nullptr, "data");
  refused(&haar_image::width, -1, "width");
  refused(&haar_image::height, INT32_MAX, "height");
  refused(&haar_image::channels, 256, "channels");
  refused(&haar_image::sample, -1, "sample");
  refused(&haar_image::memory, 2, "memory");
  refused(&haar_image::row_stride, 319, "row_stride");
  refused(&haar_image::pixel_stride, INT64_MIN, "pixel_stride");
}

TEST_F(CApi, NamesTheFaultyOption) {
  const auto refused = [&](auto haar_options::* field, auto value, const char* name) {
    haar_options options = HAAR_OPTIONS_INIT;
    options.max_width = options.max_height = 100;
    options.*field = value;
    expect_refusal(detect(portrait(), &options), name);
  };
  refused(&haar_options::scale_factor, 1, "scale_factor");
  refused(&haar_options::scale_factor, NAN, "scale_factor");
  refused(&haar_options::min_neighbors, -1, "min_neighbors");
  refused(&haar_options::min_width, -1, "min_size");
  refused(&haar_options::max_height, -1, "max_size");
  refused(&haar_options::min_height, 101, "above max_size");
  refused(&haar_options::struct_size, 0, "struct_size");
  refused(&haar_options::struct_size, sizeof(haar_options) + 8, "struct_size");
}

TEST_F(CApi, NamesTheFaultySetting) {
  const auto refused = [](std::int32_t haar_settings::* field, const char* name) {
    haar_settings settings = HAAR_SETTINGS_INIT;
    settings.*field = -1;
    haar_detector* none = nullptr;
    expect_refusal(haar_detector_create(nullptr, &settings, &none), name);
  };
  refused(&haar_settings::backend, "backend");
  refused(&haar_settings::threads, "threads");
  refused(&haar_settings::device, "device");
}

TEST_F(CApi, NamesNullPointersAndNegativeCounts) {
  const haar_image image = portrait();
  haar_cascade* cascade = nullptr;
  expect_refusal(haar_cascade_load(nullptr, &cascade), "name_or_path is null");
  expect_refusal(haar_cascade_load("eye", nullptr), "cascade is null");
  expect_refusal(haar_cascade_from_memory(nullptr, 1, &cascade), "bytes is null");
  expect_refusal(haar_cascade_window(nullptr, nullptr, nullptr), "cascade is null");
  expect_refusal(haar_detector_create(nullptr, nullptr, nullptr), "detector is null");
  expect_refusal(haar_detect(nullptr, &image, nullptr, output()), "detector is null");
  expect_refusal(haar_detect(detector, nullptr, nullptr, output()), "image is null");
  expect_refusal(haar_detect(detector, &image, nullptr, nullptr), "result is null");
  expect_refusal(haar_detect_batch(detector, nullptr, 1, nullptr, output()), "images is null");
  expect_refusal(haar_detect_batch(detector, &image, -1, nullptr, output()), "count");
  expect_refusal(haar_detect_stack(detector, nullptr, 1, 0, nullptr, output()), "first is null");
  expect_refusal(haar_detect_stack(detector, &image, -1, 0, nullptr, output()), "count");
  EXPECT_EQ(haar_result_at(nullptr, 0, 0), nullptr);
}

std::vector<Finding> findings_in(const haar_result* result) {
  std::vector<Finding> all;
  for (int i = 0; const haar_detection* one = haar_result_at(result, 0, i); ++i) {
    all.push_back({{{one->x, one->y, one->width, one->height}, one->neighbors, one->score},
                   one->angle,
                   one->mirrored != 0,
                   one->cascade,
                   findings_in(haar_result_parts(result, i))});
  }
  return all;
}

TEST_F(CApi, SearchesAsCppDoes) {
  haar_cascade* eye = nullptr;
  ASSERT_EQ(haar_cascade_load("eye", &eye), HAAR_OK);
  const std::array<const haar_cascade*, 2> cascades{eye, nullptr};
  const std::array angles{-12.5, 90.0};
  haar_search_plan plan = {sizeof plan, 1, 1, 2, 2, 1, cascades.data(), angles.data(), cascades.data()};
  haar_search* search = nullptr;
  ASSERT_EQ(haar_search_create(&plan, nullptr, &search), HAAR_OK);
  const haar_image image = portrait();
  EXPECT_EQ(haar_search_find(search, &image, nullptr, output()), HAAR_OK);
  haar_search_destroy(search);
  haar_cascade_destroy(eye);

  const Search expected(
      {{Cascade::builtin("eye"), Cascade()}, {-12.5, 90}, true, true, {Cascade::builtin("eye")}});
  EXPECT_EQ(findings_in(result), expected.find({image.data, image.width, image.height}));
  EXPECT_THAT(findings_in(result),
              testing::Contains(testing::Field(&Finding::parts, testing::SizeIs(testing::Gt(0)))));
  EXPECT_EQ(haar_result_parts(result, haar_result_count(result, 0)), nullptr);

  plan = HAAR_SEARCH_PLAN_INIT;
  plan.angle_count = 1;
  expect_refusal(haar_search_create(&plan, nullptr, &search), "angles is null");
  plan.angle_count = -1;
  expect_refusal(haar_search_create(&plan, nullptr, &search), "negative");
  expect_refusal(haar_search_find(nullptr, &image, nullptr, output()), "search is null");
}

TEST_F(CApi, FollowsAFace) {
  haar_search_plan plan = HAAR_SEARCH_PLAN_INIT;
  plan.cascade_count = 1;
  plan.cascades = &faces;
  haar_search* search = nullptr;
  ASSERT_EQ(haar_search_create(&plan, nullptr, &search), HAAR_OK);
  haar_tracker* tracker = nullptr;
  ASSERT_EQ(haar_tracker_create(search, nullptr, nullptr, &tracker), HAAR_OK);
  haar_search_destroy(search);

  const haar_image image = portrait();
  ASSERT_EQ(haar_tracker_update(tracker, &image, 2, output()), HAAR_OK);
  EXPECT_EQ(found(), Detections{found_by_cpp().front()});
  const auto flags = [&] {
    const haar_detection* face = haar_result_at(result, 0, 0);
    return face ? std::array{face->id, face->seen, face->best} : std::array{0, 0, 0};
  };
  EXPECT_EQ(flags(), (std::array{1, 1, 1}));
  ASSERT_EQ(haar_tracker_update(tracker, &image, 2.5, output()), HAAR_OK);
  EXPECT_EQ(flags(), (std::array{1, 1, 0}));

  haar_track track{};
  EXPECT_EQ(haar_tracker_count(tracker), 1);
  ASSERT_EQ(haar_tracker_track(tracker, 1, &track), HAAR_OK);
  EXPECT_THAT(track, testing::FieldsAre(0, 1, 0, 2, 2.5, 2, 2));
  expect_refusal(haar_tracker_track(tracker, 2, &track), "id is 2");
  expect_refusal(haar_tracker_update(tracker, nullptr, 3, output()), "image is null");
  haar_tracker_destroy(tracker);

  haar_tracker_options tracking = HAAR_TRACKER_OPTIONS_INIT;
  tracking.every = 0;
  expect_refusal(haar_tracker_create(nullptr, nullptr, &tracking, &tracker), "every");
}

TEST_F(CApi, TellsCascadeErrorsFromDeviceErrors) {
  haar_cascade* cascade = nullptr;
  expect_refusal(haar_cascade_load("smyle", &cascade), "'smile'", HAAR_ERROR_CASCADE);
  const haar_settings no_such_gpu = {sizeof no_such_gpu, HAAR_BACKEND_CUDA, 0, 1000};
  haar_detector* none = nullptr;
  EXPECT_EQ(haar_detector_create(nullptr, &no_such_gpu, &none), HAAR_ERROR_DEVICE);
}

TEST_F(CApi, EachThreadHasItsOwnMessage) {
  EXPECT_EQ(haar_cascade_load("eye", nullptr), HAAR_ERROR_ARGUMENT);
  std::thread([] {
    EXPECT_STREQ(haar_last_error(), "");
    expect_refusal(haar_detector_create(nullptr, nullptr, nullptr), "detector");
  }).join();
  EXPECT_STREQ(haar_last_error(), "cascade is null");
}

}  // namespace
}  // namespace haar
