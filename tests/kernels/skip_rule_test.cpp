#include "kernels/skip_rule.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "tests/support/random.hpp"

namespace haar::kernels {
namespace {

template <class Word>
void expect_same_as_a_loop() {
  test::Random random(1);
  bool skip_next = false;
  bool loop_skips = false;
  for (int word = 0; word < 20'000; ++word) {
    // From words without a reject to runs that span several.
    const int percent_rejected = random.between(-10, 130);
    Word rejected = 0;
    Word skipped = 0;
    for (int bit = 0; bit < std::numeric_limits<Word>::digits; ++bit) {
      const bool is_rejected = random.between(0, 99) < percent_rejected;
      rejected |= Word{is_rejected} << bit;
      skipped |= Word{loop_skips && !is_rejected} << bit;
      loop_skips = is_rejected && !loop_skips;
    }
    ASSERT_EQ(skipped_windows(rejected, skip_next), skipped) << "word " << word;
    ASSERT_EQ(skip_next, loop_skips) << "word " << word;
  }
}

TEST(SkipRule, EqualsALoopIn32Bits) { expect_same_as_a_loop<std::uint32_t>(); }
TEST(SkipRule, EqualsALoopIn64Bits) { expect_same_as_a_loop<std::uint64_t>(); }

}  // namespace
}  // namespace haar::kernels
