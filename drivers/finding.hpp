#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/site.hpp"
#include "runtime/trace.hpp"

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
};

struct Finding {
    runtime::ViolationKind kind{};
    std::string message;
    /// The culprit first.
    std::vector<Note> notes;
    /// Names, by thread id.
    std::vector<std::string> threads;
    std::vector<Step> steps;
    /// Empty if it could not be saved.
    std::string schedule;
    std::vector<std::string> replay_command;

    Location location() const { return notes.empty() ? Location{} : notes.front().location; }
};

/// `trace` is a detailed one that ended in a violation. Unless `full`, a long trace loses its
/// middle.
Finding make_finding(const runtime::Trace& trace, const frontend::SiteTable& sites, bool full);

/// Where and why a run ended as it did.
Note explain_ending(const runtime::Trace& trace, const frontend::SiteTable& sites);

/// As in "data-race".
std::string_view name_of(runtime::ViolationKind kind);
std::optional<runtime::ViolationKind> violation_kind_named(std::string_view name);

}  // namespace plait::drivers
