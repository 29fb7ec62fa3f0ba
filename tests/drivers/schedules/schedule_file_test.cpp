#include "drivers/schedules/schedule_file.hpp"

#include <algorithm>

#include "tests/drivers/assertions.hpp"

namespace plait::drivers {
namespace {

using Words = std::vector<std::string>;

ScheduleFile sample() {
    ScheduleFile file;
    file.fingerprint = "f00d";
    file.provenance = {"0.1.0", "beef"};
    file.recipe.directory = "/home/caf\xe9";
    file.recipe.sources = {{"a \"b\".c", "build", parse_flags(Words{"-DN=2", "-isystem", "inc"})}};
    file.recipe.arguments = {"", "two\nlines"};
    file.recipe.pure_functions = {"hash"};
    file.violation = {runtime::ViolationKind::data_race, "a.c", 12};
    file.schedule.settings.races = false;
    file.schedule.settings.unroll = 5;
    file.schedule.tables.threads = {0xffffffffffffffff};
    file.schedule.tables.placements = {{0x8000000000000001, 0x1000, 24}};
    file.schedule.tables.raised_bounds = {{7, 64}};
    file.schedule.turns = {{{0, false}, 3}, {{1, false}, 4}};
    file.schedule.choices = {9};
    file.schedule.settings.is_trapped = true;
    file.cyclic_loops = {{"lock", 2}};
    file.outline = {{{0, "f", "reads", "x"}}, {0, 0}};
    return file;
}

std::string refusal_of_text(const std::string& text) {
    return refusal_of([&] { parse_schedule_file(text); });
}

std::string edited(const std::string& before, const std::string& after) {
    std::string text = serialise(sample());
    return text.replace(text.find(before), before.size(), after);
}

TEST(ScheduleFile, ReadsWhatItWrote) {
    const std::string text = serialise(sample());
    const ScheduleFile file = parse_schedule_file(text);
    EXPECT_EQ(serialise(file), text);
    EXPECT_EQ(file.recipe.directory, "/home/caf\xe9");
    EXPECT_EQ(file.recipe.sources.at(0).flags, sample().recipe.sources[0].flags);
    EXPECT_EQ(file.recipe.arguments, sample().recipe.arguments);
    EXPECT_EQ(file.schedule.tables.placements.at(0).key, 0x8000000000000001);
    EXPECT_EQ(file.schedule.tables.raised_bounds.at(0).bound, 64U);
    EXPECT_EQ(file.schedule.turns.at(1).steps, 4U);
    EXPECT_EQ(file.schedule.choices.at(0), 9U);
    EXPECT_EQ(file.schedule.settings.unroll, 5U);
    EXPECT_TRUE(file.schedule.settings.is_trapped);
    EXPECT_EQ(file.cyclic_loops, sample().cyclic_loops);
    EXPECT_TRUE(looks_like_schedule(text));
}

TEST(ScheduleFile, OnlyInFormatOneDoAllLibraryCallsDrainAndIdleValuesCount) {
    ScheduleFile file = sample();
    EXPECT_FALSE(parse_schedule_file(serialise(file)).schedule.settings.library_calls_drain);
    EXPECT_FALSE(parse_schedule_file(serialise(file)).recipe.keeps_idle_values);
    file.provenance.reset();
    const std::string text = serialise(file);
    EXPECT_TRUE(contains(text, "\"plait_schedule\": 1"));
    EXPECT_TRUE(parse_schedule_file(text).schedule.settings.library_calls_drain);
    EXPECT_TRUE(parse_schedule_file(text).recipe.keeps_idle_values);
}

TEST(ScheduleFile, LayoutIsFree) {
    std::string text = serialise(sample());
    std::ranges::replace(text, '\n', '\r');
    EXPECT_EQ(serialise(parse_schedule_file("\xef\xbb\xbf" + text)), serialise(sample()));
}

TEST(ScheduleFile, EveryTruncationIsNoticed) {
    const std::string text = serialise(sample());
    for (std::size_t size = 1; size < text.rfind('}'); ++size) {
        EXPECT_EQ(refusal_of_text(text.substr(0, size)), "it is truncated") << size;
    }
}

TEST(ScheduleFile, RefusalsNameTheCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "it is empty"},
        {"int main;", "not JSON"},
        {"[1]", "not a plait schedule"},
        {R"({"format": 1, "verdict": "verified"})", "it is a report"},
        {edited("\"f00d\"", std::string(100000, '[') + std::string(100000, ']')), "not a plait"},
        {edited("\"plait_schedule\": 3", "\"plait_schedule\": 4"), "use a newer plait"},
        {edited("\"sources\"", "\"sauces\""), "`program.sources` is missing"},
        {edited("\"steps\": 4", "\"steps\": 5"), "it was edited"},
        {edited("\"steps\": 4", "\"steps\": -4"), "`turns[1].steps` must be a whole number"},
        {edited("\"steps\": 4", "\"steps\": 4294967300"), "`turns[1].steps` must be"},
        {edited("\"steps\": 4", "\"steps\": 1e999"), "too large"},
        {edited("\"steps\": 4", "\"buffer\": true, \"steps\": 4"), "needs a model with store"},
        {edited("\"thread\": 1", "\"thread\": 2"),
         "`turns[1].thread` must be a whole number from 0 to 1"},
        {edited("\"size\": 24", "\"size\": 99999999999999"), "`tables.placements[0].size`"},
        {edited("0x1000", "0xffffffffffffffff"), "outside the address space"},
        {edited("0x1000", "0x10000000000000000"), "16 hexadecimal digits"},
        {edited("\"choices\"", "\"chosen\""), "`choices` is missing"},
        {edited("\"order\": [", "\"order\": [1,"), "`outline.order[0]` must be"},
        {edited("data-race", "bad-luck"), "no kind of violation"},
        {edited("\"sc\"", "\"arm\""), "no memory model"},
        {edited("a \\\"b", "-fplugin=b"), "must name a file"},
        {edited("main", "ma\\u0000in"), "null character"},
    };
    for (const auto& [text, cause] : cases) {
        EXPECT_TRUE(contains(refusal_of_text(text), cause));
    }
}

TEST(ScheduleFile, CarriesNoFlagThatLoadsCode) {
    const std::vector<Words> dangerous{{"-Xclang", "-load"},
                                       {"-fplugin=x.so"},
                                       {"-fpass-plugin=x.so"},
                                       {"-B."},
                                       {"@flags"},
                                       {"-I", "@flags"},
                                       {"-Wl,-T,x"},
                                       {"-Wp,-MD,x"},
                                       {"-lx"},
                                       {"-L."},
                                       {"-mllvm", "-x"},
                                       {"--config=x"},
                                       {"-include-pch", "x"},
                                       {"-fmodules"},
                                       {"-o", "x"},
                                       {"x.so"}};
    for (const Words& words : dangerous) {
        ScheduleFile file = sample();
        file.recipe.add(parse_flags(words));
        take_unsaveable_flags(file.recipe);
        EXPECT_EQ(serialise(file), serialise(sample())) << words[0];

        file.recipe.sources[0].flags = parse_flags(words);
        EXPECT_TRUE(contains(refusal_of_text(serialise(file)), "may not carry")) << words[0];
    }
}

TEST(ScheduleFile, SharedUnsaveableFlagsAreListedOnce) {
    Recipe recipe;
    recipe.sources.resize(2);
    recipe.add(parse_flags(Words{"-Xclang", "-a", "-fno-strict-aliasing", "-lz", "-O2", "-mcx16"}));
    EXPECT_EQ(words_of(take_unsaveable_flags(recipe)), (Words{"-Xclang", "-a", "-lz"}));
    EXPECT_EQ(words_of(recipe.sources[1].flags), (Words{"-fno-strict-aliasing", "-O2", "-mcx16"}));
}

}  // namespace
}  // namespace plait::drivers
