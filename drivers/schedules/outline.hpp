#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "drivers/findings/finding.hpp"
#include "drivers/findings/trace_names.hpp"
#include "runtime/protocol/trace.hpp"

/// What a run did, without lines, values, addresses or the insides of library calls, so that it can
/// be compared with a run of an edited program, or of the same one under another plait.
namespace plait::drivers {

struct Action {
    runtime::ThreadId thread = 0;
    std::string function;
    /// As in "reads" and "queue->head", or "calls" and "pthread_join".
    std::string verb;
    std::string subject;

    bool is_call() const;
    bool is_commit() const;
    bool starts_thread() const;

    auto operator<=>(const Action&) const = default;
};

/// A call is listed again wherever it goes on, or a store of its commits, after another action.
struct Outline {
    /// Later steps are left out.
    static constexpr std::size_t longest = 20'000;

    std::vector<Action> actions;
    /// Indices into `actions`.
    std::vector<std::uint32_t> order;

    const Action& at(std::size_t position) const { return actions[order[position]]; }
    bool is_truncated() const { return order.size() == longest; }
};

/// Each step inside a library call has that call as its action. Bookkeeping has none.
std::optional<Action> action_of(const TraceNames& names, const runtime::EventRecord& event);

Outline outline_of(const runtime::Trace& trace, const frontend::SiteTable& sites);

/// Tells whether two actions are the same. Renaming a variable or moving code to another function
/// makes no difference.
class ActionMatcher {
public:
    /// Both must outlive the matcher.
    ActionMatcher(const Outline& saved, const frontend::SiteTable& sites);

    bool matches(const Action& saved, const Action& found) const;
    /// Whether both the saved run and the program have the action's subject.
    bool is_common(const Action& action) const;

private:
    std::set<std::string_view> before_;
    std::set<std::string_view> now_;
};

struct Difference {
    Note note;
    /// The run took only saved steps, but not all of them.
    bool ends_early = false;
};

/// Where `trace` first leaves the saved run. It may go on past its end if `may_continue`. What a
/// library model decides makes no difference: where a call goes on, and whether one that has no
/// effect on the program takes steps.
std::optional<Difference> first_difference(const Outline& saved, bool may_continue,
                                           runtime::MemoryModel model, const runtime::Trace& trace,
                                           const frontend::SiteTable& sites);

}  // namespace plait::drivers
