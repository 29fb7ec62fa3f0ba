// A stand-in for GoogleTest. `TEST(Suite, Name)` defines a function with the symbol "Suite.Name",
// for --entry. A check that fails, fatal or not, is an assertion violation.
#pragma once
#pragma GCC system_header

// Tests come to rely on what the real header includes.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "gtest_prod.h"

extern "C" {
[[noreturn]] void __plait_test_fails(const char* message) noexcept;
[[noreturn]] void __plait_test_is_refused(const char* message) noexcept;
}

namespace testing {

// Reports have no use for the text.
class Message {
public:
    template <typename T>
    Message& operator<<(const T&) {
        return *this;
    }
    Message& operator<<(std::ostream& (*)(std::ostream&)) { return *this; }
};

class AssertionResult {
public:
    explicit AssertionResult(bool holds) : holds_(holds) {}
    operator bool() const { return holds_; }
    const char* message() const { return ""; }
    template <typename T>
    AssertionResult& operator<<(const T&) {
        return *this;
    }

private:
    bool holds_;
};

inline AssertionResult AssertionSuccess() {
    return AssertionResult(true);
}
inline AssertionResult AssertionFailure() {
    return AssertionResult(false);
}

class Test {
public:
    virtual ~Test() = default;
    static void SetUpTestSuite() {}
    static void TearDownTestSuite() {}
    static void SetUpTestCase() {}
    static void TearDownTestCase() {}
    // No run goes on after a failure.
    static bool HasFailure() { return false; }
    static bool HasFatalFailure() { return false; }
    static bool HasNonfatalFailure() { return false; }
    template <typename Value>
    static void RecordProperty(const std::string&, const Value&) {}

    void SetUpFixture() { SetUp(); }
    void TearDownFixture() { TearDown(); }

protected:
    virtual void SetUp() {}
    virtual void TearDown() {}
};

// Tests with parameters compile, so that those beside them can be checked.
template <typename T>
class WithParamInterface {
public:
    using ParamType = T;
    static const T& GetParam() {
        __plait_test_is_refused("TEST_P is not modelled: call it from a TEST");
    }
};

template <typename T>
class TestWithParam : public Test, public WithParamInterface<T> {};

template <typename T>
struct TestParamInfo {
    T param;
    size_t index;
};

template <typename...>
struct Types {};

class Environment {
public:
    virtual ~Environment() = default;
    virtual void SetUp() {}
    virtual void TearDown() {}
};

inline Environment* AddGlobalTestEnvironment(Environment*) {
    __plait_test_is_refused("global test environments are not modelled: set up in a fixture");
}

inline void InitGoogleTest(int* = nullptr, char** = nullptr) {}

namespace internal {

// Takes the end of a `<<` chain, and leaves a void expression that can be returned.
struct Sink {
    void operator=(const Message&) const {}
};

inline Sink Fail(const char* message) {
    __plait_test_fails(message);
}

inline Sink Refuse(const char* message) {
    __plait_test_is_refused(message);
}

template <typename Left, typename Right,
          typename std::enable_if<!std::is_integral<Left>::value || !std::is_pointer<Right>::value,
                                  int>::type = 0>
bool Equal(const Left& left, const Right& right) {
    return left == right;
}

// For NULL and 0 as the expected pointer.
template <typename Right>
bool Equal(std::nullptr_t, Right* right) {
    return right == nullptr;
}

#define GTEST_COMPARISON_(name, op)                   \
    template <typename Left, typename Right>          \
    bool name(const Left& left, const Right& right) { \
        return left op right;                         \
    }
GTEST_COMPARISON_(Unequal, !=)
GTEST_COMPARISON_(Less, <)
GTEST_COMPARISON_(AtMost, <=)
GTEST_COMPARISON_(Greater, >)
GTEST_COMPARISON_(AtLeast, >=)
#undef GTEST_COMPARISON_

inline bool SameText(const char* left, const char* right,
                     int (*compare)(const char*, const char*)) {
    return left == nullptr || right == nullptr ? left == right : compare(left, right) == 0;
}

// At most 4 units in the last place apart.
template <typename Real>
bool AlmostEqual(Real left, Real right) {
    for (int step = 0; step < 4 && left != right; ++step) {
        left = std::nextafter(left, right);
    }
    return left == right;
}

}  // namespace internal
}  // namespace testing

inline int RUN_ALL_TESTS() {
    __plait_test_is_refused(
        "plait checks one GoogleTest test at a time: name it with --entry Suite.Name");
}

#define GTEST_CLASS_(suite, name) suite##_##name##_Test

// The fixture's members may be protected, so its subclass runs it. A C function is external even in
// an unnamed namespace.
#define GTEST_TEST_(suite, name, fixture)                               \
    class GTEST_CLASS_(suite, name) : public fixture {                  \
    public:                                                             \
        static void Run();                                              \
                                                                        \
    private:                                                            \
        void TestBody();                                                \
    };                                                                  \
    extern "C" void suite##_##name##_Entry() __asm__(#suite "." #name); \
    extern "C" void suite##_##name##_Entry() {                          \
        GTEST_CLASS_(suite, name)::Run();                               \
    }                                                                   \
    void GTEST_CLASS_(suite, name)::Run() {                             \
        SetUpTestSuite();                                               \
        SetUpTestCase();                                                \
        auto* test = new GTEST_CLASS_(suite, name);                     \
        test->SetUpFixture();                                           \
        test->TestBody();                                               \
        test->TearDownFixture();                                        \
        delete test;                                                    \
        TearDownTestCase();                                             \
        TearDownTestSuite();                                            \
    }                                                                   \
    void GTEST_CLASS_(suite, name)::TestBody()

#define GTEST_TEST(suite, name) GTEST_TEST_(suite, name, ::testing::Test)
#define TEST(suite, name) GTEST_TEST(suite, name)
#define TEST_F(fixture, name) GTEST_TEST_(fixture, name, fixture)
#define TEST_P(fixture, name) GTEST_TEST_(fixture, name, fixture)
#define INSTANTIATE_TEST_SUITE_P(...) static_assert(true, "")
#define INSTANTIATE_TEST_CASE_P(...) static_assert(true, "")
#define TYPED_TEST_SUITE(...) static_assert(true, "")
#define TYPED_TEST_CASE(...) static_assert(true, "")
#define TYPED_TEST(fixture, name)                                   \
    template <typename TypeParam>                                   \
    class GTEST_CLASS_(fixture, name) : public fixture<TypeParam> { \
        using TestFixture = fixture<TypeParam>;                     \
        void TestBody();                                            \
    };                                                              \
    template <typename TypeParam>                                   \
    void GTEST_CLASS_(fixture, name)<TypeParam>::TestBody()

#define GTEST_FAILURE_(text) ::testing::internal::Fail(text) = ::testing::Message()

// The switch keeps a following `else` from binding to this `if`.
#define GTEST_CHECK_THAT_(holds, text) \
    switch (0)                         \
    default:                           \
        if (holds) {                   \
        } else                         \
            GTEST_FAILURE_(text " failed")

#define GTEST_BINARY_(test, text, left, right) \
    GTEST_CHECK_THAT_(::testing::internal::test(left, right), text)
#define GTEST_TEXTS_(sign, compare, text, left, right) \
    GTEST_CHECK_THAT_(sign ::testing::internal::SameText(left, right, compare), text)

// Whether the statement throws what the handler catches.
#define GTEST_THROWS_(statement, ...) \
    ({                                \
        bool gtest_is_caught = false; \
        try {                         \
            statement;                \
        } catch (__VA_ARGS__) {       \
            gtest_is_caught = true;   \
        }                             \
        gtest_is_caught;              \
    })
#define GTEST_THROWS_ONLY_(statement, type)                                             \
    ({                                                                                  \
        bool gtest_is_wanted = false;                                                   \
        !GTEST_THROWS_(gtest_is_wanted = GTEST_THROWS_(statement, type const&), ...) && \
            gtest_is_wanted;                                                            \
    })

#define ADD_FAILURE() GTEST_FAILURE_("ADD_FAILURE() is reached")
#define FAIL() GTEST_FAILURE_("FAIL() is reached")
#define GTEST_FAIL() FAIL()
#define SUCCEED() ::testing::internal::Sink() = ::testing::Message()
#define GTEST_SUCCEED() SUCCEED()
#define GTEST_SKIP()                                                                            \
    return ::testing::internal::Refuse("the test skips itself, so there is nothing to check") = \
               ::testing::Message()
#define SCOPED_TRACE(text) static_cast<void>(text)

#define GTEST_DEATH_()                                                                \
    ::testing::internal::Refuse("death tests are not modelled: check another test") = \
        ::testing::Message()

#define EXPECT_TRUE(...) GTEST_CHECK_THAT_((__VA_ARGS__), "EXPECT_TRUE(" #__VA_ARGS__ ")")
#define EXPECT_FALSE(...) GTEST_CHECK_THAT_(!(__VA_ARGS__), "EXPECT_FALSE(" #__VA_ARGS__ ")")
#define EXPECT_EQ(a, b) GTEST_BINARY_(Equal, "EXPECT_EQ(" #a ", " #b ")", a, b)
#define EXPECT_NE(a, b) GTEST_BINARY_(Unequal, "EXPECT_NE(" #a ", " #b ")", a, b)
#define EXPECT_LT(a, b) GTEST_BINARY_(Less, "EXPECT_LT(" #a ", " #b ")", a, b)
#define EXPECT_LE(a, b) GTEST_BINARY_(AtMost, "EXPECT_LE(" #a ", " #b ")", a, b)
#define EXPECT_GT(a, b) GTEST_BINARY_(Greater, "EXPECT_GT(" #a ", " #b ")", a, b)
#define EXPECT_GE(a, b) GTEST_BINARY_(AtLeast, "EXPECT_GE(" #a ", " #b ")", a, b)
#define EXPECT_FLOAT_EQ(a, b) \
    GTEST_BINARY_(AlmostEqual<float>, "EXPECT_FLOAT_EQ(" #a ", " #b ")", a, b)
#define EXPECT_DOUBLE_EQ(a, b) \
    GTEST_BINARY_(AlmostEqual<double>, "EXPECT_DOUBLE_EQ(" #a ", " #b ")", a, b)
#define EXPECT_STREQ(a, b) GTEST_TEXTS_(, strcmp, "EXPECT_STREQ(" #a ", " #b ")", a, b)
#define EXPECT_STRNE(a, b) GTEST_TEXTS_(!, strcmp, "EXPECT_STRNE(" #a ", " #b ")", a, b)
#define EXPECT_STRCASEEQ(a, b) GTEST_TEXTS_(, strcasecmp, "EXPECT_STRCASEEQ(" #a ", " #b ")", a, b)
#define EXPECT_STRCASENE(a, b) GTEST_TEXTS_(!, strcasecmp, "EXPECT_STRCASENE(" #a ", " #b ")", a, b)
#define EXPECT_NEAR(a, b, error)                                   \
    GTEST_CHECK_THAT_(std::fabs(double(a) - double(b)) <= (error), \
                      "EXPECT_NEAR(" #a ", " #b ", " #error ")")
#define EXPECT_PRED1(f, a) GTEST_CHECK_THAT_(f(a), "EXPECT_PRED1(" #f ", " #a ")")
#define EXPECT_PRED2(f, a, b) GTEST_CHECK_THAT_(f(a, b), "EXPECT_PRED2(" #f ", " #a ", " #b ")")
#define EXPECT_THROW(statement, type)                      \
    GTEST_CHECK_THAT_(GTEST_THROWS_ONLY_(statement, type), \
                      "EXPECT_THROW(" #statement ", " #type ")")
#define EXPECT_ANY_THROW(statement) \
    GTEST_CHECK_THAT_(GTEST_THROWS_(statement, ...), "EXPECT_ANY_THROW(" #statement ")")
#define EXPECT_NO_THROW(statement) \
    GTEST_CHECK_THAT_(!GTEST_THROWS_(statement, ...), "EXPECT_NO_THROW(" #statement ")")
#define EXPECT_NO_FATAL_FAILURE(statement) \
    GTEST_CHECK_THAT_(({                   \
                          statement;       \
                          true;            \
                      }),                  \
                      "")
#define EXPECT_DEATH(statement, text) GTEST_DEATH_()
#define EXPECT_DEATH_IF_SUPPORTED(statement, text) GTEST_DEATH_()
#define EXPECT_DEBUG_DEATH(statement, text) GTEST_DEATH_()
#define EXPECT_EXIT(statement, status, text) GTEST_DEATH_()

#define ASSERT_TRUE(...) GTEST_CHECK_THAT_((__VA_ARGS__), "ASSERT_TRUE(" #__VA_ARGS__ ")")
#define ASSERT_FALSE(...) GTEST_CHECK_THAT_(!(__VA_ARGS__), "ASSERT_FALSE(" #__VA_ARGS__ ")")
#define ASSERT_EQ(a, b) GTEST_BINARY_(Equal, "ASSERT_EQ(" #a ", " #b ")", a, b)
#define ASSERT_NE(a, b) GTEST_BINARY_(Unequal, "ASSERT_NE(" #a ", " #b ")", a, b)
#define ASSERT_LT(a, b) GTEST_BINARY_(Less, "ASSERT_LT(" #a ", " #b ")", a, b)
#define ASSERT_LE(a, b) GTEST_BINARY_(AtMost, "ASSERT_LE(" #a ", " #b ")", a, b)
#define ASSERT_GT(a, b) GTEST_BINARY_(Greater, "ASSERT_GT(" #a ", " #b ")", a, b)
#define ASSERT_GE(a, b) GTEST_BINARY_(AtLeast, "ASSERT_GE(" #a ", " #b ")", a, b)
#define ASSERT_FLOAT_EQ(a, b) \
    GTEST_BINARY_(AlmostEqual<float>, "ASSERT_FLOAT_EQ(" #a ", " #b ")", a, b)
#define ASSERT_DOUBLE_EQ(a, b) \
    GTEST_BINARY_(AlmostEqual<double>, "ASSERT_DOUBLE_EQ(" #a ", " #b ")", a, b)
#define ASSERT_STREQ(a, b) GTEST_TEXTS_(, strcmp, "ASSERT_STREQ(" #a ", " #b ")", a, b)
#define ASSERT_STRNE(a, b) GTEST_TEXTS_(!, strcmp, "ASSERT_STRNE(" #a ", " #b ")", a, b)
#define ASSERT_STRCASEEQ(a, b) GTEST_TEXTS_(, strcasecmp, "ASSERT_STRCASEEQ(" #a ", " #b ")", a, b)
#define ASSERT_STRCASENE(a, b) GTEST_TEXTS_(!, strcasecmp, "ASSERT_STRCASENE(" #a ", " #b ")", a, b)
#define ASSERT_NEAR(a, b, error)                                   \
    GTEST_CHECK_THAT_(std::fabs(double(a) - double(b)) <= (error), \
                      "ASSERT_NEAR(" #a ", " #b ", " #error ")")
#define ASSERT_PRED1(f, a) GTEST_CHECK_THAT_(f(a), "ASSERT_PRED1(" #f ", " #a ")")
#define ASSERT_PRED2(f, a, b) GTEST_CHECK_THAT_(f(a, b), "ASSERT_PRED2(" #f ", " #a ", " #b ")")
#define ASSERT_THROW(statement, type)                      \
    GTEST_CHECK_THAT_(GTEST_THROWS_ONLY_(statement, type), \
                      "ASSERT_THROW(" #statement ", " #type ")")
#define ASSERT_ANY_THROW(statement) \
    GTEST_CHECK_THAT_(GTEST_THROWS_(statement, ...), "ASSERT_ANY_THROW(" #statement ")")
#define ASSERT_NO_THROW(statement) \
    GTEST_CHECK_THAT_(!GTEST_THROWS_(statement, ...), "ASSERT_NO_THROW(" #statement ")")
#define ASSERT_NO_FATAL_FAILURE(statement) \
    GTEST_CHECK_THAT_(({                   \
                          statement;       \
                          true;            \
                      }),                  \
                      "")
#define ASSERT_DEATH(statement, text) GTEST_DEATH_()
#define ASSERT_DEATH_IF_SUPPORTED(statement, text) GTEST_DEATH_()
#define ASSERT_DEBUG_DEATH(statement, text) GTEST_DEATH_()
#define ASSERT_EXIT(statement, status, text) GTEST_DEATH_()
