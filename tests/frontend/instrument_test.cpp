#include "frontend/instrument.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "drivers/system/files.hpp"

namespace plait::frontend {
namespace {

bool contains(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

std::vector<Site> sites_of(const Program& program, SiteKind kind) {
    std::vector<Site> sites;
    std::ranges::copy_if(program.sites, std::back_inserter(sites),
                         [&](const Site& site) { return site.kind == kind && !site.in_library; });
    return sites;
}

struct Instrument : testing::Test {
    Program instrument_files(const std::vector<std::string>& texts,
                             const std::string& stem = "file") {
        input.library = PLAIT_LIBRARY;
        input.files.clear();
        for (const std::string& text : texts) {
            const std::string name = fmt::format("{}{}.c", stem, input.files.size());
            drivers::write_file(folder.path() / name, text);
            input.files.push_back({name, flags, folder.path()});
        }
        return instrument(input);
    }

    std::string error_of(const std::vector<std::string>& texts) {
        try {
            instrument_files(texts);
        } catch (const CompileError& error) {
            return error.what();
        }
        return "";
    }

    /// The refusals, apart from those for calls with too few arguments, as "LINE: TEXT".
    std::string refusals_of(const std::vector<std::string>& texts) {
        std::string found;
        for (const Site& site : sites_of(instrument_files(texts), SiteKind::refusal)) {
            found +=
                contains(site.text, "too few") ? "" : fmt::format("{}: {}\n", site.line, site.text);
        }
        return found;
    }

    drivers::TemporaryFolder folder;
    std::vector<std::string> flags;
    Input input;
};

TEST_F(Instrument, FingerprintIgnoresLayoutAndPathsButNotBehaviour) {
    const Program clean = instrument_files(
        {"#include <assert.h>\nint x;\nint main(void) { x = 1; assert(x == 1); }"});
    const Program moved =
        instrument_files({"\xef\xbb\xbf// caf\xe9\r\n#include <assert.h>\r\n\r\nint x;\r\nint "
                          "main(void) {\r\n x=1;\r\n assert(x\r\n==1);\r\n}"},
                         "odd \"name\\ ?");
    const Program changed = instrument_files(
        {"#include <assert.h>\nint x;\nint main(void) { x = 2; assert(x == 1); }"});
    EXPECT_EQ(clean.fingerprint, moved.fingerprint);
    EXPECT_EQ(clean.sites.size(), moved.sites.size());
    EXPECT_NE(clean.fingerprint, changed.fingerprint);
    EXPECT_TRUE(contains(moved.source, R"(odd \042name\134 \0770.c")"));
}

TEST_F(Instrument, SitesUseTheUsersWordsAndWhereAMacroWasExpanded) {
    const Program program = instrument_files({R"(#include <assert.h>
#define SET(cell) (cell = -1)
struct { int items[2]; } queue;
int main(void) {
    SET(queue.items[1]);
    assert(queue.items[0] > 0);
})"});
    const Site store = sites_of(program, SiteKind::access).at(0);
    EXPECT_EQ(store.text, "queue.items[1]");
    EXPECT_EQ(store.line, 5);
    EXPECT_EQ(store.function, "main");
    EXPECT_EQ(store.format, ValueFormat::signed_integer);
    EXPECT_EQ(sites_of(program, SiteKind::failure).at(0).text,
              "assertion failed: queue.items[0] > 0");
}

TEST_F(Instrument, ExpectedValueOfACompareExchangeStaysOutOfMemory) {
    const Program program = instrument_files({R"(#include <stdatomic.h>
atomic_int cell;
int main(void) { int old = 0, escapes; int* p = &escapes; atomic_compare_exchange_weak(&cell, &old, 1); })"});
    const std::vector<Site> objects = sites_of(program, SiteKind::object);
    EXPECT_EQ(std::ranges::count(objects, "old", &Site::text), 0);
    EXPECT_EQ(std::ranges::count(objects, "escapes", &Site::text), 1);
}

TEST_F(Instrument, ReportsCompileAndLinkErrors) {
    EXPECT_TRUE(contains(error_of({"int main(void) { return y; }"}),
                         "file0.c:1:25: error: use of undeclared"));
    EXPECT_TRUE(
        contains(error_of({"int f(void) { return 0; }"}), "no file defines the function 'main'"));
    EXPECT_TRUE(contains(error_of({"int x = 1; int main(void) {}", "int x = 2;"}),
                         "multiple definitions of 'x'"));
    EXPECT_TRUE(contains(instrument_files({"int main(void) { 1 == 2; }"}).warnings, "warning: "));
}

TEST_F(Instrument, LinksByStrengthAndKeepsStaticNamesApart) {
    EXPECT_EQ(
        refusals_of(
            {R"(void missing(void);
int common;
static void own(void) {}
__attribute__((weak)) void hook(void) { missing(); }
inline void quick(void) {}
int main(void) { own(); hook(); quick(); return common; })",
             "void missing(void); int common; void own(void) { missing(); } void hook(void) {}"}),
        "");
}

TEST_F(Instrument, RefusesWhatItCannotModelWithALine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"int f(int);\nint main(void) { return f(1); }", "`--pure f`"},
        {"int f(int);\nint (*p)(int) = f;\nint main(void) { return p(1); }", "`--pure f`"},
        {"extern int x;\nint main(void) { return x; }", "variable 'x' is not defined"},
        {"extern int x;\nint* p = &x;\nint main(void) { return !p; }",
         "variable 'x' is not defined"},
        {"int x;\nint main(void) { __asm__(\"clflush %0\" : \"+m\"(x)); }", "inline assembly"},
        {"int x;\nint main(void) { __asm__(\"\" : \"=r\"(x)); }", "inline assembly"},
        {"typedef int v __attribute__((vector_size(16))); v a;\nint main(void) { a = a + a; }",
         "`a + a`"},
        {"_Atomic struct { char c[4097]; } a, b;\nint main(void) { a = b; }", "1 to 4096 bytes"},
        {"int x;\nint main(void) { return __atomic_load_n(&x, 4); }", "order for a load"},
        {"char x;\nint main(void) { __atomic_clear(&x, 2); }", "order for a store"},
        {"int x;\nint main(void) { __atomic_fetch_add(&x, 1, 6); }", "no memory order"},
        {"\nint main(void) { __atomic_signal_fence(-1); }", "no memory order"},
        {"int __wrap_rand(void) { return 0; } int rand(void);\nint main(void) { rand(); }",
         "--wrap"},
        {"extern int __start_tests[] __attribute__((weak));\nint main(void) { return "
         "!__start_tests; }",
         "'__start_tests' is not defined"},
        {"__asm__(\".ident \\\"x\\\"\");\n__asm__(\".set a, b\"); int main(void) {}",
         "outside a function"},
        {"register long sp __asm__(\"rsp\");\nint main(void) { return sp; }", "machine register"},
        {"int main(void) {\nint a[] = {\n#embed __FILE__ limit(3)\n, 7}; }", "is not modelled"},
        {"float f;\nint main(void) { return __builtin_bit_cast(int, f); }", "bit_cast"},
        {"_Float16 h;\nint main(void) { h = h + h; }", "_Float16"},
        {"void f(int* p) {}\nint main(void) { __attribute__((cleanup(f), cleanup(f))) int x; }",
         "several cleanup"},
        {"#define F(t) __attribute__((target(t))) static int f(void) { return 0; }\nF(\"default\") "
         "F(\"sse4.2\") int main(void) { return f(); }",
         "load time"},
    };
    for (const auto& [text, reason] : cases) {
        const std::string refusals = refusals_of({text});
        EXPECT_TRUE(refusals.starts_with("2: ") && contains(refusals, reason)) << text << "\n"
                                                                               << refusals;
    }
}

TEST_F(Instrument, RefusesCallsThatPassOtherKindsOfValueThanTheDefinitionTakes) {
    const std::string callees =
        "void none(void) {} void whole(long x) {} int __own_chk(int x) { return x; }";
    const auto refusals = [&](const std::string& body) {
        return refusals_of(
            {"int none(void), __own_chk(int); void whole(double); int main(void) {" + body + "}",
             callees});
    };
    EXPECT_EQ(refusals("none(); return __own_chk(0);"), "");
    EXPECT_TRUE(contains(refusals("return none();"), "definition of 'none'"));
    EXPECT_TRUE(contains(refusals("whole(1);"), "definition of 'whole'"));
}

TEST_F(Instrument, ABodyThatMustBeInlinedBeatsAnotherFilesDefinition) {
    EXPECT_EQ(refusals_of(
                  {"__attribute__((always_inline)) inline void f(void) {} int main(void) { f(); }",
                   "void missing(void); void f(void) { missing(); }"}),
              "");
}

TEST_F(Instrument, RejectsWhatClangWarnsThatItReadsUnlikeGcc) {
    for (const std::string text :
         {"struct __attribute__((scalar_storage_order(\"big-endian\"))) s { int x; };",
          "void f(void) {} void f(void) __attribute__((constructor));",
          "void f(void) { for (;;) while (({ break; 0; })) {} }"}) {
        EXPECT_TRUE(contains(error_of({text + "int main(void) {}"}), "error: ")) << text;
    }
    EXPECT_EQ(error_of({"__attribute__((noipa)) int main(void) {}"}), "");
}

TEST_F(Instrument, FlagsThatChangeArithmeticAreHonouredOrRejected) {
    const auto overflows = [&](const std::string& body) {
        return std::ranges::count(
            sites_of(instrument_files({"int main(void) {" + body + "}"}), SiteKind::failure),
            "signed overflow under -ftrapv", &Site::text);
    };
    EXPECT_EQ(overflows("int x = 2147483647; x++;"), 0);
    flags = {"-ftrapv"};
    EXPECT_EQ(overflows("int x = 2147483647; x++;"), 1);
    EXPECT_EQ(overflows("int x = -2147483647 - 1; return -x;"), 1);
    EXPECT_EQ(overflows("int x = 2147483646; signed char c = 127; x++; c++;"), 0);
    flags = {"-mlong-double-64"};
    EXPECT_TRUE(contains(error_of({"int main(void) {}"}), "long double"));
}

TEST_F(Instrument, PureFunctionsTakeOnlyNumbers) {
    input.pure_functions = {"f"};
    EXPECT_EQ(refusals_of({"int f(int); int main(void) { return f(1); }"}), "");
    EXPECT_TRUE(contains(refusals_of({"int f(int*); int main(void) { return f(0); }"}),
                         "cannot be treated as pure"));
}

TEST_F(Instrument, ListsOnlyTheStandInsThatAreReached) {
    const std::string header = "#include <time.h>\nvoid unused(void) { time(0); }\n";
    EXPECT_TRUE(instrument_files({header + "int main(void) {}"}).stand_ins.empty());
    EXPECT_FALSE(instrument_files({header + "int main(void) { unused(); }"}).stand_ins.empty());
}

TEST_F(Instrument, ListsTheAssertionsThatNdebugRemoved) {
    const Program program = instrument_files({R"(#define _GNU_SOURCE
#include <assert.h>
#define NDEBUG
void kept(int x) { assert(x); }
#include <assert.h>
#undef NDEBUG
#define CHECK(x) assert(x)
int main(int count, char** words) {
    CHECK(count); assert(words);
    assert_perror(count);
}
#include <assert.h>
void restored(int x) { assert(x); })"});
    const std::string file = folder.path() / "file0.c";
    EXPECT_EQ(program.removed_assertions, (std::vector<SourceLine>{{file, 9}, {file, 10}}));
}

}  // namespace
}  // namespace plait::frontend
