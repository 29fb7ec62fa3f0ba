// Only the named test runs, between its fixture's SetUp and TearDown. Its last check can fail.
// expect: sc=assertion rc11=assertion
// flags: --entry Counter.CountsBoth
// says: EXPECT_EQ(count.load(), 12) failed
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

namespace {

class Counter : public testing::Test {
protected:
    void SetUp() override { count = 10; }
    void TearDown() override { EXPECT_EQ(count.load(), 12) << "lost " << 1; }  // BUG

    std::atomic<int> count{0};
};

TEST(Other, Fails) {
    FAIL();
}

TEST_F(Counter, CountsBoth) {
    ASSERT_TRUE(count == 10);
    EXPECT_NE(&count, nullptr);
    EXPECT_STREQ(std::string("a").c_str(), "a");
    EXPECT_DOUBLE_EQ(0.1 + 0.2, 0.3);
    EXPECT_THROW(throw 1, int);
    EXPECT_NO_THROW(count.load());
    std::thread other{[&] { count = count + 1; }};
    count = count + 1;
    other.join();
    ASSERT_GE(count, 11);
}

}  // namespace
