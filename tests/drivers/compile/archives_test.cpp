#include "drivers/compile/archives.hpp"

#include <gtest/gtest.h>

namespace plait::drivers {
namespace {

using Indices = std::vector<std::size_t>;

TEST(Archives, AMemberIsTakenOnlyForAMissingSymbol) {
    EXPECT_EQ(linked_inputs({{{.strong = {"helper"}}, "a"},
                             {{.strong = {"main", "mocked"}, .undefined = {"used"}}, ""},
                             {{.strong = {"mocked"}}, "a"},
                             {{.strong = {"unused"}}, "a"},
                             {{.weak = {"used"}, .undefined = {"helper", "mocked"}}, "a"}},
                            {"main"}),
              (Indices{1, 4, 0}));
}

TEST(Archives, AWeakDefinitionIsNotReplaced) {
    EXPECT_EQ(linked_inputs({{{.weak = {"f"}}, ""}, {{.strong = {"f"}}, "a"}}, {"f"}), Indices{0});
}

TEST(Archives, ACommonSymbolTakesTheMemberThatInitialisesIt) {
    EXPECT_EQ(
        linked_inputs({{{.common = {"x"}}, ""}, {{.common = {"x"}}, "a"}, {{.strong = {"x"}}, "a"}},
                      {}),
        (Indices{0, 2}));
}

TEST(Archives, EachIsExhaustedBeforeAnEarlierOneIsSearchedAgain) {
    EXPECT_EQ(linked_inputs({{{.strong = {"g"}}, "a"},
                             {{.strong = {"h"}}, "a"},
                             {{.strong = {"g"}, .undefined = {"h"}}, "b"},
                             {{.strong = {"f"}, .undefined = {"g"}}, "b"}},
                            {"f"}),
              (Indices{3, 2, 1}));
}

}  // namespace
}  // namespace plait::drivers
