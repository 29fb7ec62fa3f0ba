#include "drivers/report/report.hpp"

#include <sys/wait.h>

#include <bit>
#include <csignal>

#include "drivers/findings/vocabulary.hpp"
#include "drivers/report/formats.hpp"
#include "drivers/report/verdicts.hpp"
#include "drivers/system/text.hpp"
#include "tests/drivers/assertions.hpp"

namespace plait::drivers {
namespace {

using frontend::SiteKind;
using frontend::ValueFormat;
using runtime::EventKind;
using runtime::Role;

constexpr runtime::Address counter = 0x1000;
constexpr runtime::Address mutex = 0x2000;
constexpr runtime::Address block = 0x3000;

/// A made-up trace of a program with a counter, a mutex and a heap block.
struct Reporting : testing::Test {
    Reporting() {
        add_object(counter, runtime::ObjectKind::global, site(SiteKind::object, 1, "counter"));
        add_object(mutex, runtime::ObjectKind::global, site(SiteKind::object, 2, "mutex"));
        add_object(block, runtime::ObjectKind::heap, site(SiteKind::call, 3, "malloc"));
    }

    runtime::SiteId site(SiteKind kind, unsigned line, const std::string& text) {
        sites.push_back({.kind = kind,
                         .format = ValueFormat::signed_integer,
                         .file = "a.c",
                         .line = line,
                         .column = 1,
                         .function = "worker",
                         .text = text});
        return sites.size() - 1;
    }

    void add_object(runtime::Address address, runtime::ObjectKind kind, runtime::SiteId made) {
        objects.push_back({address, 16, kind, false, 0, 0, {made}, {}});
    }

    runtime::EventRecord& event(runtime::ThreadId thread, EventKind kind, runtime::SiteId at,
                                runtime::Address address) {
        runtime::EventRecord& record = events.emplace_back();
        record.operation.kind = kind;
        record.operation.size = 4;
        record.thread = thread;
        record.site = at;
        record.address = address;
        return record;
    }

    void write_counter(runtime::ThreadId thread, unsigned line, std::int32_t value) {
        event(thread, EventKind::store, site(SiteKind::access, line, "counter"), counter).written =
            static_cast<std::uint32_t>(value);
    }

    void lock_mutex(runtime::ThreadId thread, unsigned line) {
        contexts.push_back(
            {0, site(SiteKind::call, line, "pthread_mutex_lock"), runtime::ContextKind::call, 0});
        const runtime::SiteId inside = site(SiteKind::other, 99, "");
        sites[inside].in_library = true;
        event(thread, EventKind::load, inside, mutex).context = contexts.size() - 1;
        event(thread, EventKind::lock, inside, mutex).context = contexts.size() - 1;
    }

    void remark_on_last(Role role) {
        const runtime::EventRecord& last = events.back();
        remarks.push_back({role, last.thread, last.context, last.site,
                           static_cast<runtime::TraceEvent>(events.size() - 1), last.address});
    }

    runtime::Trace trace(runtime::ViolationKind kind = {}) const {
        runtime::Trace result{};
        result.outcome.ending = runtime::Ending::violation;
        result.outcome.violation = kind;
        result.contexts = contexts;
        result.events = events;
        result.objects = objects;
        result.remarks = remarks;
        return result;
    }

    std::string text(runtime::ViolationKind kind, bool full = false) {
        report = {};
        conclude_run(trace(kind), sites, full, report);
        return render_text(report, {});
    }

    Verdict verdict_of(const Exploration& exploration) {
        report = {};
        conclude_search(exploration, sites, "time is up", report);
        return report.verdict;
    }

    frontend::SiteTable sites{1};
    std::vector<runtime::ContextRecord> contexts{1};
    std::vector<runtime::EventRecord> events;
    std::vector<runtime::ObjectRecord> objects;
    std::vector<runtime::Remark> remarks;
    Report report;
};

TEST_F(Reporting, ARaceShowsBothAccessesAndTheirMutexes) {
    lock_mutex(1, 10);
    write_counter(1, 11, -1);
    remark_on_last(Role::rival);
    write_counter(0, 20, 2);
    remark_on_last(Role::culprit);
    EXPECT_EQ(text(runtime::ViolationKind::data_race),
              R"(violation (data-race): nothing orders two conflicting accesses
  a.c:20: main writes counter, holding no mutex
  a.c:11: thread 1 (worker) writes counter, holding mutex

Trace:
  thread 1 (worker)  a.c:10  locks mutex
>                    a.c:11  writes counter = -1
> main               a.c:20  writes counter
)");
}

TEST_F(Reporting, ADeadlockSaysWhoHoldsWhat) {
    lock_mutex(1, 10);
    remark_on_last(Role::holds);
    lock_mutex(0, 20);
    events.back().blocked = true;
    remark_on_last(Role::waits);
    EXPECT_TRUE(contains(text(runtime::ViolationKind::deadlock),
                         "a.c:20: main waits in pthread_mutex_lock for mutex, which thread 1 "
                         "(worker) holds\n  a.c:10: thread 1 (worker) locked mutex here"));
}

TEST_F(Reporting, ALongTraceLosesItsMiddleButNoMark) {
    for (int value = 0; value < 200; ++value) {
        write_counter(1, 11, value);
        if (value == 100) {
            remark_on_last(Role::rival);
        }
    }
    const std::string shortened = text(runtime::ViolationKind::data_race);
    EXPECT_TRUE(contains(shortened, "counter = 9\n  ... 87 more steps"));
    EXPECT_TRUE(contains(shortened, "counter = 100\n  ... 69 more steps"));
    text(runtime::ViolationKind::data_race, true);
    EXPECT_EQ(report.violations.at(0).steps.size(), 200U);
}

TEST_F(Reporting, ValuesReadAsTheirTypes) {
    const TraceNames trace_names(trace(), sites);
    const Vocabulary words(trace_names);
    const MemoryNames& names = words.memory;
    EXPECT_EQ(names.value(0, 8, ValueFormat::pointer), "NULL");
    EXPECT_EQ(names.value(counter + 8, 8, ValueFormat::pointer), "&counter+8");
    EXPECT_EQ(names.value(block, 8, ValueFormat::pointer), "heap block from a.c:3");
    EXPECT_EQ(names.value(0x77, 8, ValueFormat::pointer), "0x77");
    EXPECT_EQ(names.value(0xff, 1, ValueFormat::signed_integer), "-1");
    EXPECT_EQ(names.value(0xff, 1, ValueFormat::unsigned_integer), "255");
    EXPECT_EQ(names.value(std::bit_cast<std::uint64_t>(1.5), 8, ValueFormat::floating), "1.5");
}

TEST_F(Reporting, OnlyAnUnboundedExhaustedSearchIsVerified) {
    Exploration exploration;
    EXPECT_EQ(verdict_of(exploration), Verdict::verified);
    exploration.conclusion = Conclusion::vacuous;
    EXPECT_EQ(verdict_of(exploration), Verdict::incomplete);
    exploration.conclusion = Conclusion::interrupted;
    EXPECT_EQ(verdict_of(exploration), Verdict::incomplete);
    EXPECT_EQ(report.reason, "time is up");
    exploration.conclusion = Conclusion::nondeterministic;
    exploration.where = {site(SiteKind::loop, 7, "")};
    EXPECT_EQ(verdict_of(exploration), Verdict::error);
    EXPECT_TRUE(contains(report.reason, "a.c:7: "));
    exploration.conclusion = Conclusion::exhausted;
    exploration.bounds = {{runtime::CutReason::loop, exploration.where}};
    EXPECT_EQ(verdict_of(exploration), Verdict::incomplete);
    EXPECT_TRUE(contains(report.reason, "a.c:7: this loop can go past 32 iterations"));
}

TEST_F(Reporting, ADivergenceIsPlaitsFaultUnlessNativeCodeRuns) {
    Exploration exploration;
    exploration.conclusion = Conclusion::nondeterministic;
    EXPECT_EQ(verdict_of(exploration), Verdict::error);
    EXPECT_FALSE(contains(report.reason, "--pure"));
    report.has_pure_functions = true;
    conclude_search(exploration, sites, "", report);
    EXPECT_EQ(report.verdict, Verdict::refused);
    EXPECT_TRUE(contains(report.reason, "--pure"));
}

TEST_F(Reporting, ALostRunNamesItsSignal) {
    conclude_lost_run(W_EXITCODE(0, SIGKILL), report);
    EXPECT_EQ(report.verdict, Verdict::incomplete);
    EXPECT_TRUE(contains(report.reason, "SIGKILL"));
    conclude_lost_run(W_EXITCODE(0, 0), report);
    EXPECT_EQ(report.verdict, Verdict::error);
}

TEST_F(Reporting, TheUsersTextCannotSteerATerminalOrBreakJson) {
    report.conclude(Verdict::refused, "caf\xe9 \x1b[2J");
    report.output = "\x1b]0;title\a";
    EXPECT_FALSE(contains(render_text(report, {}), "\x1b"));
    EXPECT_TRUE(contains(render_text(report, {.colour = true}), "\x1b[0m"));
    EXPECT_TRUE(contains(render_json(report), R"("reason": "caf\ufffd \u001b[2J")"));
}

TEST(Text, EscapesOnlyWhatItMust) {
    EXPECT_EQ(printable("naïve\t\xc2\x9b\xff"), R"(naïve\x09\xc2\x9b\xff)");
    EXPECT_EQ(printable_lines("a\tb\r\nc\rd"), "a\tb\nc\\x0dd");
    EXPECT_EQ(shell_command({"a/b-1.json", "", "it's $x", "\\\n'"}),
              R"(a/b-1.json '' 'it'\''s $x' $'\\\x0a\'')");
}

}  // namespace
}  // namespace plait::drivers
