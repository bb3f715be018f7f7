// One test of each outcome, for tooling_test.py to run under CTest.
#include <gtest/gtest.h>

TEST(sample, passes) { SUCCEED(); }
TEST(sample, skips) { GTEST_SKIP() << "no such card"; }
TEST(sample, fails) { FAIL(); }
