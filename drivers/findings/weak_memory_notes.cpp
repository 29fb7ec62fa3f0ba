#include <fmt/format.h>

#include <set>

#include "drivers/findings/finding.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

using Answer = Comparison::Answer;

/// Of a bug that was found under TSO.
std::string describe(const Comparison& sc) {
    switch (sc.answer) {
        case Answer::happens: break;
        case Answer::never:
            return fmt::format("This bug needs TSO: no schedule breaks the program under SC ({}).",
                               counted(sc.executions, "more run"));
        case Answer::undecided:
            return fmt::format("Whether this bug needs TSO is undecided: {}.", sc.reason);
    }
    return "This bug happens also under SC, so no fence removes it.";
}

/// Of one that was found under RC11, and not under SC.
std::string describe(const Comparison& sc, const Comparison& tso) {
    if (tso.answer == Answer::never) {
        return "This bug needs RC11: no schedule breaks the program under SC or TSO.";
    }
    return fmt::format(
        "{} {}",
        tso.answer == Answer::happens
            ? "This bug happens also under TSO, and so on x86."
            : fmt::format("Whether this bug happens under TSO is undecided: {}.", tso.reason),
        sc.answer == Answer::never
            ? "Under SC, no schedule breaks the program."
            : fmt::format("Whether it happens under SC is undecided: {}.", sc.reason));
}

std::string describe_comparisons(const Finding& finding) {
    if (finding.happens_under_sc() && !finding.weak_accesses.empty()) {
        return "This race happens also under SC, where the same orders decide what races.";
    }
    return finding.under_tso && !finding.happens_under_sc()
               ? describe(*finding.under_sc, *finding.under_tso)
               : describe(*finding.under_sc);
}

std::string describe(const LaggingAccess& lag, const std::vector<std::string>& threads) {
    const std::string value = lag.source
                                  ? "an old value from " + lag.source->note.shown().short_text()
                                  : "the initial value";
    return fmt::format(
        "{} {}{} store at {}, where {} {}", threads.at(lag.access.thread), lag.access.note.text,
        lag.writes ? "; this takes effect before the earlier"
                   : fmt::format(", {}; it misses the", value),
        lag.missed.note.shown().short_text(), threads.at(lag.missed.thread), lag.missed.note.text);
}

}  // namespace

std::vector<StackedNote> weak_memory_notes(const Finding& finding) {
    std::vector<StackedNote> notes;
    if (finding.under_sc) {
        notes.push_back({{}, describe_comparisons(finding)});
    }
    for (const LaggingAccess& lag : finding.lags) {
        notes.push_back(lag.access.note);
        notes.back().text = describe(lag, finding.threads);
    }
    for (const auto& [thread, store, load] : finding.overtakings) {
        notes.push_back(load);
        notes.back().text = fmt::format("{} reads {} while its store to {} ({}) is still buffered",
                                        finding.threads.at(thread), load.text, store.text,
                                        store.shown().short_text());
    }
    std::set<std::string> fenced;
    for (const auto& [thread, store, load] : finding.overtakings) {
        if (!finding.happens_under_sc() && fenced.insert(load.shown().text()).second) {
            notes.push_back(load);
            notes.back().text =
                "atomic_thread_fence(memory_order_seq_cst) before this load would remove this run";
        }
    }
    return notes;
}

}  // namespace plait::drivers
