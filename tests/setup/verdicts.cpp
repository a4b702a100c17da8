// Not tests, but one of each verdict, for checking the exit codes of the test programs.
#include <gtest/gtest.h>

TEST(Verdict, Fails) { FAIL(); }
TEST(Verdict, Skips) { GTEST_SKIP(); }
