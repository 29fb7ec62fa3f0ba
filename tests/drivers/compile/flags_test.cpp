#include "drivers/compile/recipe.hpp"
#include "tests/drivers/assertions.hpp"

namespace plait::drivers {
namespace {

using Strings = std::vector<std::string>;

Recipe recipe_with(const Strings& words) {
    Recipe recipe;
    recipe.sources.resize(2);
    recipe.add(parse_flags(words));
    return recipe;
}

Strings front_end_words(const Strings& words) {
    return words_of(recipe_with(words).sources[1].flags);
}

TEST(Flags, GoWhereTheyBelong) {
    const Recipe recipe = recipe_with(
        {"-c", "-o", "a.o", "-MD", "-MF", "a.d", "-DX", "-l", "z", "b.a", "-u", "f", "-ug"});
    EXPECT_EQ(words_of(recipe.sources[1].flags), Strings{"-DX"});
    EXPECT_EQ(words_of(recipe.link_flags), (Strings{"-lz", "b.a"}));
    EXPECT_EQ(recipe.required_symbols, (Strings{"f", "g"}));
}

TEST(Flags, AValueIsNeitherAFileNorAFlag) {
    for (const char* name : {"-z", "-u", "-e", "-T", "-Xassembler", "-iprefix", "--param", "-MT",
                             "-rpath", "-Xlinker", "-dumpdir", "-iwithprefixbefore"}) {
        for (const char* value : {"word", "-DVALUE"}) {
            EXPECT_EQ(parse_flags(Strings{name, value, "-DBUG"}),
                      (Flags{{name, {value}}, {"-D", {"BUG"}}}));
        }
    }
    EXPECT_EQ(parse_flags(Strings{"-sectalign", "a", "b", "c", "-DBUG"}).size(), 2U);
    EXPECT_TRUE(contains(refusal_of([] { parse_flags(Strings{"-z"}); }), "-z needs a value"));
}

TEST(Flags, AliasesAreResolved) {
    EXPECT_EQ(front_end_words({"--define-macro", "A", "--include-directory=b", "--output=c"}),
              (Strings{"-DA", "-Ib"}));
}

TEST(Flags, WordsParseToTheSameFlags) {
    const Flags flags = parse_flags(
        Strings{"-u", "ndef", "-D", "", "-isystemx", "-std=c11", "--sysroot", "y", "-o", "bject"});
    EXPECT_EQ(parse_flags(words_of(flags)), flags);
}

TEST(Flags, ThoseThatOnlyMakeCodeAreDropped) {
    EXPECT_EQ(front_end_words({"-fconserve-stack", "-fipa-pta", "-fno-tree-loop-im", "-fno-gcse",
                               "-fno-allow-store-data-races", "-mindirect-branch=thunk-extern",
                               "-flto=8", "-gstabs", "-fanalyzer", "-ffixed-r10", "-Wp,-MD,a.d"}),
              Strings{});
}

TEST(Flags, ClangsOwnAreKeptEvenIfTheyStartAlike) {
    const Strings words{"-ffixed-point", "-ffreestanding", "-fstack-protector-all", "-g", "-undef"};
    EXPECT_EQ(front_end_words(words), words);
}

TEST(Flags, ThoseThatMayChangeTheMeaningAreRefused) {
    for (const char* word :
         {"-fplan9-extensions", "-fsso-struct=big-endian", "-fsingle-precision-constant",
          "-funsigned-bitfields", "-fwide-exec-charset=UTF-16", "-fzero-init-padding-bits=all",
          "-m96bit-long-double", "-mhle", "-fwarpv", "-Wp,-MD,a.d,-DBUG"}) {
        EXPECT_TRUE(contains(refusal_of([&] { recipe_with({word}); }), word));
    }
}

}  // namespace
}  // namespace plait::drivers
