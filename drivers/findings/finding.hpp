#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "drivers/findings/call_history.hpp"
#include "drivers/findings/step.hpp"
#include "drivers/findings/violation_kinds.hpp"
#include "frontend/site.hpp"
#include "runtime/protocol/trace.hpp"

/// A violation in the user's terms, from which every kind of report is rendered.
namespace plait::drivers {

/// Whether a violation also happens under a stronger memory model.
struct Comparison {
    /// `never` is a proof that the program has no violation there.
    enum class Answer : std::uint8_t { happens, never, undecided };

    Answer answer = Answer::undecided;
    /// Why it is undecided.
    std::string reason;
    /// The runs that finding out took, which the check's own statistics leave out.
    std::uint64_t executions = 0;
};

struct Finding {
    runtime::ViolationKind kind{};
    std::string message;
    /// The culprit first.
    std::vector<StackedNote> notes;
    /// Of a race: with all of these as strong as they need to be, this run would not have it.
    std::vector<WeakAccess> weak_accesses;
    std::vector<NamedMemory> named_memory;
    /// Names, by thread id.
    std::vector<std::string> threads;
    std::vector<Step> steps;
    /// Empty but in a test of linearizability.
    CallHistory history;
    std::vector<Overtaking> overtakings;
    std::vector<LaggingAccess> lags;
    /// In the order taken. The text of each is its value.
    std::vector<ThreadNote> inputs;
    std::optional<Comparison> under_sc;
    std::optional<Comparison> under_tso;
    /// The earlier violations that the run goes past.
    std::vector<PassedNote> passed;
    /// What the program printed in the run.
    std::string output;
    /// Empty if it could not be saved.
    std::string schedule;
    std::vector<std::string> replay_command;

    Location location() const { return notes.empty() ? Location{} : notes.front().location; }
    bool happens_under_sc() const {
        return under_sc && under_sc->answer == Comparison::Answer::happens;
    }
    /// Whether stronger memory orders may remove it.
    bool may_need_orders() const {
        return !weak_accesses.empty() || (under_sc && !happens_under_sc());
    }
};

/// `trace` is a detailed one that ended in a violation. Unless `full`, a long trace loses its
/// middle.
Finding make_finding(const runtime::Trace& trace, const frontend::SiteTable& sites, bool full);

/// The kind and the lines of a run's violation, by which two runs count as showing the same one.
std::string signature_of(const runtime::Trace& trace, const frontend::SiteTable& sites);

/// Which models have the finding, and what its run does that SC would not.
std::vector<StackedNote> weak_memory_notes(const Finding& finding);

/// The accesses that were too weak to prevent a race, and what stronger ones would achieve.
std::vector<StackedNote> weak_order_notes(const Finding& finding);

std::vector<StackedNote> passed_notes(const Finding& finding);

/// What the names of memory stand for; one note for all that are alike.
std::vector<StackedNote> name_notes(const Finding& finding);

/// The finding's notes, with one more for each of the nearest calls around a failure.
std::vector<StackedNote> notes_with_callers(const Finding& finding);

/// The lines by which a list names the finding: both of a race, and otherwise one.
std::vector<Location> headline_locations(const Finding& finding);

/// Where and why a run ended as it did.
Note explain_ending(const runtime::Trace& trace, const frontend::SiteTable& sites);

}  // namespace plait::drivers
