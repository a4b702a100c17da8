// GoogleTest's main, with an exit code by which CTest can tell a skipped program from a failed one.
#include <gtest/gtest.h>

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  return status == 0 && tests.skipped_test_count() > 0 && tests.successful_test_count() == 0 ? kSkipped
                                                                                             : status;
}
