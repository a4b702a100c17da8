// Threads, batches and pending detections all give what one plain call after another does.
#include <gmock/gmock.h>

#include <haardetect/haardetect.hpp>
#include <thread>

#include "tests/detector/fixtures.hpp"
#include "tests/support/random.hpp"

namespace haar::test {
namespace {

using Results = std::vector<std::vector<Detection>>;

constexpr Options kRawHits{.scale_factor = 1.5, .min_neighbors = 0};

Results one_by_one(const Cascade& cascade, std::span<const ImageView> images) {
  const Detector detector(cascade, {Backend::cpu, 1});
  Results results;
  for (const ImageView& image : images) results.push_back(detector.detect(image, kRawHits));
  return results;
}

class Concurrency : public BackendTest {
 protected:
  Concurrency() {
    Random random(1);
    for (int i = 0; i < 8; ++i) {
      const int width = i % 5 == 4 ? 10 : random.between(220, faces_.width);
      images_.push_back(
          {faces_.pixels.data(), width, random.between(170, faces_.height), Channels::grey, faces_.width});
    }
  }

  [[nodiscard]] static Detector make_detector(const Cascade& cascade = stock_faces()) {
    return Detector(cascade, {.backend = GetParam()});
  }

  [[nodiscard]] const GreyImage& faces() const { return faces_; }
  // Of mixed sizes, some too small for a window.
  [[nodiscard]] const std::vector<ImageView>& images() const { return images_; }

 private:
  GreyImage faces_ = tiled_portrait(360, 480);
  std::vector<ImageView> images_;
};

TEST_P(Concurrency, EightThreadsShareADetector) {
  for (const char* name : {"frontalface_alt2", "lbp_frontalface", "smile"}) {
    const Detector detector = make_detector(Cascade::builtin(name));
    const Results expected = one_by_one(detector.cascade(), images());
    const auto work = [&](std::size_t thread) {
      for (std::size_t round = 0; round < 4; ++round) {
        const std::size_t i = (thread + 5 * round) % images().size();
        const auto found = thread % 3 == 0 ? detector.submit(images()[i], kRawHits).get()
                                           : detector.detect(images()[i], kRawHits);
        EXPECT_TRUE(same(found, expected[i])) << name;
      }
      if (thread != 1) return;
      EXPECT_EQ(detector.detect_batch(images(), kRawHits), expected) << name;
    };
    std::vector<std::jthread> threads(8);
    for (std::size_t i = 0; i < threads.size(); ++i) threads[i] = std::jthread(work, i);
  }
}

TEST_P(Concurrency, ThreadsShareASearch) {
  constexpr Options kQuick{.scale_factor = 1.3, .min_neighbors = 0, .min_size = {50, 50}};
  const SearchPlan plan{
      .cascades = {stock_faces()}, .angles = {0, 10}, .mirror = true, .within = {stock_faces()}};
  const std::vector<Finding> expected = Search(plan, {Backend::cpu, 1}).find(images()[0], kQuick);
  ASSERT_FALSE(expected.empty());
  const Search search(plan, {.backend = GetParam()});
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] { EXPECT_EQ(search.find(images()[0], kQuick), expected); });
}

TEST_P(Concurrency, ThreadsMakeTheirOwnDetectors) {
  const Results expected = one_by_one(stock_faces(), images());
  ASSERT_FALSE(expected[0].empty());
  std::vector<std::jthread> threads(8);
  for (std::size_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::jthread(
        [&, i] { EXPECT_TRUE(same(make_detector().detect(images()[i], kRawHits), expected[i])); });
  }
}

TEST_P(Concurrency, PendingDetectionsOutliveTheirDetectorAndEndInAnyOrder) {
  const Results expected = one_by_one(stock_faces(), images());
  std::vector<PendingDetections> pending;
  {
    const Detector detector = make_detector();
    for (const ImageView& image : images()) pending.push_back(detector.submit(image, kRawHits));
  }
  while (!pending[1].ready()) std::this_thread::yield();
  // The first is abandoned.
  for (std::size_t i = pending.size() - 1; i > 0; --i) EXPECT_TRUE(same(pending[i].get(), expected[i]));
  EXPECT_THAT(message_of<ArgumentError>([&] { return pending[1].get(); }), testing::HasSubstr("already"));
}

TEST_P(Concurrency, AStackIsItsSlices) {
  constexpr int kHeight = 160;
  const std::ptrdiff_t stride = std::ptrdiff_t{faces().width} * kHeight;
  const auto slice = [&](int i) { return ImageView{&faces().pixels[i * stride], faces().width, kHeight}; };
  const Detector detector = make_detector();
  ASSERT_NE(detector.detect(slice(0), kRawHits), detector.detect(slice(2), kRawHits));
  EXPECT_EQ(detector.detect_batch(ImageStack{slice(0), 3}, kRawHits),
            one_by_one(stock_faces(), std::vector{slice(0), slice(1), slice(2)}));
  EXPECT_EQ(detector.detect_batch(ImageStack{slice(2), 2, -2 * stride}, kRawHits),
            one_by_one(stock_faces(), std::vector{slice(2), slice(0)}));

  // Without a slice stride, planar images follow one another.
  const GreyImage planes = tiled_portrait(faces().width, 4 * kHeight);
  const auto planar = [&](int i) {
    return ImageView{&planes.pixels[2 * stride * i],
                     planes.width,
                     kHeight,
                     Channels::grey_alpha,
                     planes.width,
                     Sample::u8,
                     1,
                     stride};
  };
  EXPECT_EQ(detector.detect_batch(ImageStack{planar(0), 2}, kRawHits),
            one_by_one(stock_faces(), std::vector{planar(0), planar(1)}));
}

TEST_P(Concurrency, AnErrorInABatchLeavesTheDetectorWorking) {
  const std::vector<float> too_bright(300UZ * 200, 255);
  const ImageView bad{.data = too_bright.data(), .width = 300, .height = 200, .sample = Sample::f32};
  std::vector<ImageView> batch = images();
  batch[5] = bad;
  const Detector detector = make_detector();
  EXPECT_THROW(static_cast<void>(detector.detect_batch(batch)), ArgumentError);
  EXPECT_THROW(static_cast<void>(detector.submit(bad).get()), ArgumentError);
  EXPECT_EQ(detector.detect_batch(images(), kRawHits), one_by_one(stock_faces(), images()));
}

INSTANTIATE_TEST_SUITE_P(, Concurrency, testing::Values(Backend::cpu, Backend::automatic, Backend::cuda),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace haar::test
