#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/protocol/trace.hpp"

/// The calls of a test of linearizability, in the user's terms.
namespace plait::drivers {

struct HistoryCall {
    runtime::ThreadId thread = 0;
    std::string operation;
    std::optional<std::int64_t> argument;
    std::optional<std::int64_t> result;
    /// Beginnings and returns are numbered together from 0, in the order of the run.
    std::size_t begins = 0;
    std::optional<std::size_t> returns;
    /// In a causal history: the last call of each other thread that it follows, by index.
    std::vector<std::size_t> follows;
    /// If it is to blame: results that would have been linearizable. None if it had to wait.
    std::optional<std::vector<std::int64_t>> expected;

    /// "push(1)".
    std::string text() const;
    /// "returns 1".
    std::string return_text() const;
    /// "could only return 1 or 2", or empty.
    std::string blame() const;
};

struct CallHistory {
    /// In the order in which they begin.
    std::vector<HistoryCall> calls;
    /// Calls of different threads are ordered only by `follows`.
    bool is_causal = false;
    bool has_model = false;
    /// Threads are stuck, and the test has no operation that is meant to wait.
    bool waits_unexpectedly = false;

    /// One more than the highest number of a beginning or return.
    std::size_t length() const;
    /// Sorted.
    std::vector<runtime::ThreadId> threads() const;
};

/// "1", "empty", or nothing.
std::string result_text(std::int64_t result);

CallHistory call_history_of(const runtime::Trace& trace);

/// The beginning or return that the event is, as a step of a trace; or empty.
std::string call_step_text(const runtime::Trace& trace, runtime::TraceEvent event);

/// The message of a history that is not linearizable.
std::string explain(const CallHistory& history, const std::vector<std::string>& threads);

/// What a reader needs besides the lanes: how calls are ordered, and what they are compared with.
std::vector<std::string> history_notes(const CallHistory& history,
                                       const std::vector<std::string>& threads);

/// What a proof of the trace's test covers; empty if it has none.
std::string test_scope(const runtime::Trace& trace);

}  // namespace plait::drivers
