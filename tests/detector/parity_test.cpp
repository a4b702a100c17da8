// Every backend gives OpenCV's raw hits and groups: the same boxes, order, counts and scores.
#include <gtest/gtest.h>

#include <haardetect/opencv.hpp>

#include "tests/detector/fixtures.hpp"
#include "tests/detector/trials.hpp"
#include "tests/support/variable.hpp"

namespace haar::test {
namespace {

std::string describe(const Trial& trial, const Question& question) {
  const Options& options = question.options;
  return cv::format("%s on %dx%dx%d, scale factor %.17g, %d neighbours, sizes %dx%d to %dx%d",
                    trial.name.c_str(), question.image.cols, question.image.rows, question.image.channels(),
                    options.scale_factor, options.min_neighbors, options.min_size.width,
                    options.min_size.height, options.max_size.width, options.max_size.height);
}

std::vector<std::string> names_without_hits(const std::vector<Trial>& trials) {
  const auto has_hits = [](const Question& question) { return !question.expected.hits.empty(); };
  std::vector<std::string> names;
  for (const Trial& trial : trials) {
    if (std::ranges::none_of(trial.questions, has_hits)) names.push_back(trial.name);
  }
  return names;
}

// Agreeing on nothing proves little, so at least that share of the trials must have hits.
void expect_parity(const Variant& variant, const std::vector<Trial>& trials, double share_with_hits) {
  const std::vector<std::string> idle = names_without_hits(trials);
  EXPECT_GE(trials.size() - idle.size(), share_with_hits * trials.size()) << testing::PrintToString(idle);
  for (const Trial& trial : trials) {
    const VariantDetector detector(variant, trial.cascade);
    for (const Question& question : trial.questions) {
      SCOPED_TRACE(describe(trial, question));
      const Answer actual = detector.detect(haar::view_of(question.image), question.options);
      const testing::AssertionResult same_hits = same(actual.hits, question.expected.hits);
      EXPECT_TRUE(same_hits);
      if (!same_hits) break;
      EXPECT_TRUE(same(actual.groups, question.expected.groups));
    }
  }
}

class Parity : public VariantTest {
 protected:
  template <std::vector<Trial> (*kMakeTrials)()>
  static void expect_parity(double share_with_hits) {
    static const std::vector<Trial> trials = answered_by_opencv(kMakeTrials());  // Once for all variants.
    test::expect_parity(GetParam(), trials, share_with_hits);
  }
};

TEST_P(Parity, EachKindOfCascade) { expect_parity<each_kind_of_cascade>(1); }
TEST_P(Parity, TrainedCascades) { expect_parity<trained_cascades>(0.6); }
TEST_P(Parity, ShortenedCascades) { expect_parity<shortened_cascades>(0.9); }
TEST_P(Parity, RandomCascades) { expect_parity<random_cascades>(0.8); }
TEST_P(Parity, LongChains) { expect_parity<long_chains>(1); }
TEST_P(Parity, OddSizes) { expect_parity<odd_sizes>(1); }
TEST_P(Parity, Extremes) { expect_parity<extremes>(0.8); }
TEST_P(Parity, LargeImages) { expect_parity<large_images>(0.8); }

INSTANTIATE_TEST_SUITE_P(, Parity, testing::ValuesIn(all_variants()), testing::PrintToStringParamName());

// Each cascade takes seconds to compile, so the trials come in parts that can run side by side.
constexpr int kParts = 16;
using CudaOwnKernels = testing::TestWithParam<int>;

TEST_P(CudaOwnKernels, GiveOpenCvsAnswers) {
  if (cuda_devices().empty()) GTEST_SKIP() << "There is no GPU.";
  std::vector<Trial> part;
  for (int number = 0; const auto make_trials : {each_kind_of_cascade, trained_cascades, shortened_cascades,
                                                 random_cascades, long_chains}) {
    for (Trial& trial : make_trials()) {
      if (number++ % kParts == GetParam()) part.push_back(std::move(trial));
    }
  }
  const Variable compile("HAARDETECT_COMPILE", "now");
  expect_parity({"Cuda", 0, SIZE_MAX}, answered_by_opencv(std::move(part)), 0.6);
}

INSTANTIATE_TEST_SUITE_P(, CudaOwnKernels, testing::Range(0, kParts));

}  // namespace
}  // namespace haar::test
