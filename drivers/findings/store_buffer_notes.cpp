#include <fmt/format.h>

#include <set>

#include "drivers/findings/finding.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

std::string describe(const ScComparison& comparison) {
    switch (comparison.answer) {
        case ScComparison::Answer::also_under_sc:
            return "This bug happens also under SC, so no fence removes it.";
        case ScComparison::Answer::needs_tso:
            return fmt::format("This bug needs TSO: no schedule breaks the program under SC ({}).",
                               counted(comparison.executions, "more run"));
        case ScComparison::Answer::undecided: break;
    }
    return fmt::format("Whether this bug needs TSO is undecided: {}.", comparison.reason);
}

}  // namespace

std::vector<StackedNote> store_buffer_notes(const Finding& finding) {
    std::vector<StackedNote> notes;
    if (finding.under_sc) {
        notes.push_back({{}, describe(*finding.under_sc)});
    }
    for (const auto& [thread, store, load] : finding.overtakings) {
        notes.push_back(load);
        notes.back().text = fmt::format("{} reads {} while its store to {} ({}) is still buffered",
                                        finding.threads.at(thread), load.text, store.text,
                                        store.shown().short_text());
    }
    std::set<std::string> fenced;
    for (const auto& [thread, store, load] : finding.overtakings) {
        if (finding.wants_fences() && fenced.insert(load.shown().text()).second) {
            notes.push_back(load);
            notes.back().text =
                "atomic_thread_fence(memory_order_seq_cst) before this load would remove this run";
        }
    }
    return notes;
}

}  // namespace plait::drivers
