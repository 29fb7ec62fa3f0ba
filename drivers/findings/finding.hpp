#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/site.hpp"
#include "runtime/protocol/trace.hpp"

/// A violation in the user's terms, from which every kind of report is rendered.
namespace plait::drivers {

struct Location {
    /// Empty if the place is not known.
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
    std::string function;

    bool known() const { return !file.empty(); }
    /// "file:line", or empty.
    std::string text() const;
    /// The same without the file's folder.
    std::string short_text() const;
};

/// What happened at one place that explains the violation.
struct Note {
    Location location;
    std::string text;
};

struct Step {
    runtime::ThreadId thread = 0;
    Location location;
    std::string text;
    /// Where the run failed, or the other access of a race.
    bool marked = false;
    std::uint64_t omitted_before = 0;
    /// What a store buffer has to do with the step, if that matters.
    std::string remark = {};
    /// Indices of steps: another thread's store that this one read, and the commit of this store.
    std::optional<std::size_t> source = {};
    std::optional<std::size_t> commit = {};
    /// A store whose wait in the buffer matters.
    bool buffered = false;
    /// Its event; or for a thread that is stuck, the one at which another took the awaited mutex.
    runtime::TraceEvent event = runtime::no_event;
    runtime::TraceEvent held_since = runtime::no_event;

    /// The text with the remark.
    std::string sentence() const;
};

/// Under TSO, a load that went ahead while an earlier store of its thread was still buffered.
struct Overtaking {
    runtime::ThreadId thread = 0;
    /// The texts name the memory.
    Note store;
    Note load;
};

/// Whether a violation that was found under TSO needs it.
struct ScComparison {
    enum class Answer : std::uint8_t { also_under_sc, needs_tso, undecided };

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
    std::vector<Note> notes;
    /// Names, by thread id.
    std::vector<std::string> threads;
    std::vector<Step> steps;
    std::vector<Overtaking> overtakings;
    std::optional<ScComparison> under_sc;
    /// The earlier violations that the run goes past. The texts are their kinds.
    std::vector<Note> passed;
    /// What the program printed in the run.
    std::string output;
    /// Empty if it could not be saved.
    std::string schedule;
    std::vector<std::string> replay_command;

    Location location() const { return notes.empty() ? Location{} : notes.front().location; }
    /// No fence removes a bug that SC has too.
    bool wants_fences() const {
        return !under_sc || under_sc->answer != ScComparison::Answer::also_under_sc;
    }
};

/// `trace` is a detailed one that ended in a violation. Unless `full`, a long trace loses its
/// middle.
Finding make_finding(const runtime::Trace& trace, const frontend::SiteTable& sites, bool full,
                     runtime::MemoryModel model = runtime::MemoryModel::sc);

/// The kind and the lines of a run's violation, by which two runs count as showing the same one.
std::string signature_of(const runtime::Trace& trace, const frontend::SiteTable& sites);

/// Whether the finding needs TSO, which loads overtook which stores, and where fences would go.
std::vector<Note> store_buffer_notes(const Finding& finding);

/// Where and why a run ended as it did.
Note explain_ending(const runtime::Trace& trace, const frontend::SiteTable& sites);

/// As in "data-race".
std::string_view name_of(runtime::ViolationKind kind);
/// A sentence that fits any violation of the kind.
std::string_view meaning_of(runtime::ViolationKind kind);
std::optional<runtime::ViolationKind> violation_kind_named(std::string_view name);

}  // namespace plait::drivers
