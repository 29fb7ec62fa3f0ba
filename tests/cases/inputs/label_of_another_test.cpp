// The labels of the file's other tests do not count.
// expect: sc=verified
// flags: --entry Labels.First
#include <gtest/gtest.h>
#include <plait.h>

TEST(Labels, First) { plait_reachable("first"); }
TEST(Labels, Second) { plait_reachable("second"); }
