#include "drivers/findings/call_history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

HistoryCall history_call_of(const runtime::TestRecord& test, const runtime::CallRecord& record) {
    HistoryCall call;
    call.thread = record.thread;
    call.operation = test.names[record.operation].data();
    call.argument = record.has_argument ? std::optional(record.argument) : std::nullopt;
    call.result = record.has_returned ? std::optional(record.result) : std::nullopt;
    if (record.is_blamed) {
        call.expected.emplace(record.expected.begin(),
                              record.expected.begin() + record.expected_count);
    }
    return call;
}

/// The calls of a serial run have no events, and so keep their order.
void number_moments(std::span<const runtime::CallRecord> records, std::vector<HistoryCall>& calls) {
    std::multimap<runtime::TraceEvent, std::size_t*> moments;
    for (std::size_t index = 0; index < records.size(); ++index) {
        moments.emplace(records[index].begin, &calls[index].begins);
        if (records[index].has_returned) {
            moments.emplace(records[index].end, &calls[index].returns.emplace());
        }
    }
    std::size_t next = 0;
    for (const auto& [event, number] : moments) {
        *number = next++;
    }
}

void link_predecessors(std::span<const runtime::CallRecord> records,
                       std::vector<HistoryCall>& calls) {
    runtime::CallCounts made = 0;
    for (std::size_t earlier = 0; earlier < records.size(); ++earlier) {
        const unsigned caller = records[earlier].caller;
        made += runtime::one_call_of(caller);
        for (std::size_t later = earlier + 1; later < records.size(); ++later) {
            if (runtime::count_for(records[later].follows, caller) ==
                runtime::count_for(made, caller)) {
                calls[later].follows.push_back(earlier);
            }
        }
    }
}

std::string name_of_call(const CallHistory& history, const HistoryCall& call,
                         const std::vector<std::string>& threads) {
    const auto number = std::ranges::count_if(history.calls, [&](const HistoryCall& other) {
        return other.thread == call.thread && other.begins <= call.begins;
    });
    return fmt::format("call {} of {}", number, threads.at(call.thread));
}

std::string listed_with(std::vector<std::string> items, std::string_view conjunction) {
    const std::string last = items.back();
    items.pop_back();
    return items.empty() ? last
                         : fmt::format("{} {} {}", fmt::join(items, ", "), conjunction, last);
}

std::string arguments_text(std::int8_t arguments) {
    if (arguments == runtime::unique_arguments) {
        return "(unique)";
    }
    return arguments > 1 ? fmt::format("(1 to {:d})", arguments) : arguments == 1 ? "(1)" : "";
}

}  // namespace

std::string result_text(std::int64_t result) {
    return result == runtime::no_result      ? ""
           : result == runtime::empty_result ? "empty"
                                             : std::to_string(result);
}

std::string HistoryCall::text() const {
    return fmt::format("{}({})", operation, argument ? std::to_string(*argument) : "");
}

std::string HistoryCall::return_text() const {
    const std::string value = result_text(result.value_or(runtime::no_result));
    return value.empty() ? "returns" : "returns " + value;
}

std::string HistoryCall::blame() const {
    if (!expected || expected->empty()) {
        return expected ? "had to wait" : "";
    }
    std::vector<std::string> values;
    for (const std::int64_t value : *expected) {
        values.push_back(value == runtime::no_result ? "nothing" : result_text(value));
    }
    const bool may_be_cut = values.size() == runtime::CallRecord{}.expected.size();
    return fmt::format("could only return {}{}", may_be_cut ? "the likes of " : "",
                       listed_with(values, "or"));
}

std::size_t CallHistory::length() const {
    std::size_t length = 0;
    for (const HistoryCall& call : calls) {
        length += call.returns ? 2 : 1;
    }
    return length;
}

std::vector<runtime::ThreadId> CallHistory::threads() const {
    std::set<runtime::ThreadId> ids;
    for (const HistoryCall& call : calls) {
        ids.insert(call.thread);
    }
    return {ids.begin(), ids.end()};
}

CallHistory call_history_of(const runtime::Trace& trace) {
    CallHistory history;
    if (trace.calls.empty()) {
        return history;
    }
    const runtime::TestRecord& test = trace.test.front();
    history.is_causal = test.is_causal;
    history.has_model = test.has_model;
    history.waits_unexpectedly = is_stuck(trace.outcome.violation) && !test.has_waits;
    for (const runtime::CallRecord& record : trace.calls) {
        history.calls.push_back(history_call_of(test, record));
    }
    number_moments(trace.calls, history.calls);
    link_predecessors(trace.calls, history.calls);
    return history;
}

std::string call_step_text(const runtime::Trace& trace, runtime::TraceEvent event) {
    for (const runtime::CallRecord& record : trace.calls) {
        if (record.begin == event || record.end == event) {
            const HistoryCall call = history_call_of(trace.test.front(), record);
            return record.begin == event ? "begins " + call.text()
                                         : call.text() + " " + call.return_text();
        }
    }
    return {};
}

std::string explain(const CallHistory& history, const std::vector<std::string>& threads) {
    for (const HistoryCall& call : history.calls) {
        if (call.expected) {
            return fmt::format("{} in {} {}, but it {}", call.text(), threads.at(call.thread),
                               call.return_text(), call.blame());
        }
    }
    return fmt::format("no order of the {} explains their results",
                       counted(history.calls.size(), "call"));
}

std::vector<std::string> history_notes(const CallHistory& history,
                                       const std::vector<std::string>& threads) {
    if (history.threads() == std::vector<runtime::ThreadId>{0}) {
        return {fmt::format("This happens before any thread runs, while {} is called by itself.",
                            history.has_model ? "the model" : "the structure")};
    }
    std::vector<std::string> notes;
    if (history.is_causal) {
        notes.emplace_back(
            "Under a weak model, a call comes after another thread's only if the test orders "
            "them.");
    }
    for (const HistoryCall& call : history.calls) {
        for (const std::size_t index : call.follows) {
            notes.push_back(fmt::format("It orders {} after {}.",
                                        name_of_call(history, call, threads),
                                        name_of_call(history, history.calls[index], threads)));
        }
    }
    if (history.is_causal && notes.size() == 1) {
        notes.emplace_back("It orders none of these.");
    }
    if (history.waits_unexpectedly) {
        notes.emplace_back(
            "An operation that is meant to wait needs `may_wait`, or `waiting()` in C++.");
    }
    return notes;
}

std::string test_scope(const runtime::Trace& trace) {
    if (trace.test.empty()) {
        return {};
    }
    const runtime::TestRecord& test = trace.test.front();
    std::vector<std::string> names(test.operation_count);
    for (std::size_t index = 0; index < names.size(); ++index) {
        names[index] = test.names[index].data() + arguments_text(test.arguments[index]);
    }
    const char* caveat = std::ranges::count(test.arguments, runtime::unique_arguments) > 1
                             ? " No two calls share a unique argument; for keys, use `arguments = "
                               "N`, or `with_arguments(N)` in C++."
                             : "";
    return fmt::format("Linearizable for {} with {} each of {}, against {}.{}",
                       counted(test.callers, "thread"), counted(test.calls_each, "call"),
                       listed_with(names, "or"),
                       test.has_model ? "the model" : "the same code in one thread", caveat);
}

}  // namespace plait::drivers
