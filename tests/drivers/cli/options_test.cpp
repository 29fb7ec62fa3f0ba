#include "drivers/cli/options.hpp"

#include "drivers/system/cores.hpp"
#include "tests/drivers/assertions.hpp"

namespace plait::drivers {
namespace {

using Words = std::vector<std::string>;

Options check_with(Words words) {
    words.insert(words.begin(), {"check", "a.c"});
    return parse_options(words);
}

TEST(Options, Defaults) {
    const Options options = check_with({});
    EXPECT_EQ(options.command, Command::check);
    EXPECT_EQ(options.out, "plait-out");
    EXPECT_EQ(options.exploration.settings.unroll, 32U);
    EXPECT_TRUE(options.exploration.settings.races);
    EXPECT_TRUE(options.exploration.warmup);
    EXPECT_FALSE(options.timeout_seconds);
}

TEST(Options, ReachTheExploration) {
    const Options options = check_with({"--unroll", "010", "--no-races", "--no-warmup",
                                        "--engine=sat", "--seed", "7", "--spurious-wakeups",
                                        "--weak-cas-failures", "--jobs", "1", "--timeout", "1.5"});
    const ExplorationOptions& exploration = options.exploration;
    EXPECT_EQ(exploration.settings.unroll, 10U);
    EXPECT_FALSE(exploration.settings.races);
    EXPECT_TRUE(exploration.settings.spurious_wakeups);
    EXPECT_TRUE(exploration.settings.weak_cas_failures);
    EXPECT_FALSE(exploration.warmup);
    EXPECT_EQ(exploration.engine, Engine::sat);
    EXPECT_EQ(exploration.seed, 7U);
    EXPECT_EQ(check_with({"--jobs", "auto"}).exploration.jobs, available_cores());
    EXPECT_EQ(options.timeout_seconds, 1.5);
}

TEST(Options, TheLastValueWins) {
    EXPECT_EQ(check_with({"--unroll", "2", "--unroll", "3"}).exploration.settings.unroll, 3U);
}

TEST(Options, EachReductionHasItsOwnSwitch) {
    for (const auto& off : encoder::reduction_switches) {
        const Options options = check_with({"--no-" + std::string(off.name)});
        for (const auto& other : encoder::reduction_switches) {
            EXPECT_EQ(options.exploration.reductions.*other.member, other.name != off.name);
        }
    }
}

TEST(Options, CompilerFlagsKeepTheirOrder) {
    const Options options = check_with({"-DA=1", "-U", "A", "b.c", "-pthread", "-include", "x.h",
                                        "-std=c11", "-lm", "--", "-fwrapv", "-D", "B"});
    EXPECT_EQ(options.files, (Words{"a.c", "b.c"}));
    EXPECT_EQ(options.build_directory, "");
    EXPECT_EQ(words_of(options.flags), (Words{"-DA=1", "-UA", "-pthread", "-include", "x.h",
                                              "-std=c11", "-lm", "-fwrapv", "-DB"}));
}

TEST(Options, ArgumentsAreTakenAsTheyAre) {
    const Words arguments{"-DX", "", "[a,b]", "--json", "--", "replay"};
    Words words;
    for (const std::string& argument : arguments) {
        words.insert(words.end(), {"--arg", argument});
    }
    words.emplace_back("b.c");
    const Options options = check_with(words);
    EXPECT_EQ(options.arguments, arguments);
    EXPECT_EQ(options.files, (Words{"a.c", "b.c"}));
    EXPECT_TRUE(options.flags.empty());
    EXPECT_EQ(json_destination(words), "");
}

TEST(Options, BadUsageNamesTheCause) {
    const std::vector<std::pair<Words, std::string>> cases{
        {{"--unroll", "0"}, "--unroll: '0' is not a whole number"},
        {{"--unroll", "4x"}, "'4x' is not a whole number"},
        {{"--seed", "-1"}, "'-1' is not a whole number"},
        {{"--timeout", "nan"}, "not a positive number of seconds"},
        {{"--unroll"}, "--unroll"},
        {{"--model", "arm"}, "--model"},
        {{"--out", ""}, "the value is empty"},
        {{"--frobnicate"}, "no option --frobnicate"},
        {{"-O2"}, "after `--`"},
        {{"-I"}, "-I needs a value"},
        {{"--", "b.c"}, "source files go before `--`"},
        {{"--jobs", "0"}, "--jobs"},
        {{"--jobs", "all"}, "or auto"},
        {{"--certify", "proof", "--engine", "search"}, "need the solver"},
    };
    for (const auto& [words, cause] : cases) {
        EXPECT_TRUE(contains(refusal_of([&] { check_with(words); }), cause));
    }
    EXPECT_TRUE(contains(refusal_of([] { parse_options(Words{"a.c"}); }), "start with a command"));
    EXPECT_TRUE(contains(refusal_of([] { parse_options(Words{"check"}); }), "C or C++ files"));
}

TEST(Options, HelpIsOfTheCommand) {
    const Options options = parse_options(Words{"check", "--help"});
    EXPECT_EQ(options.command, Command::print);
    EXPECT_TRUE(contains(options.text, "--unroll"));
    EXPECT_TRUE(contains(options.text, "Examples:"));
}

TEST(Options, TheReportIsFoundAmidBadUsage) {
    EXPECT_EQ(json_destination(Words{"chekc", "--what", "--json", "r.json"}), "r.json");
    EXPECT_EQ(json_destination(Words{"check", "--json=-", "--", "--json", "x"}), "-");
    EXPECT_EQ(json_destination(Words{"check", "--json"}), "");
}

}  // namespace
}  // namespace plait::drivers
