#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "drivers/findings/finding.hpp"
#include "runtime/protocol/trace.hpp"

/// What a run did, without lines, values or addresses, so that it can be compared with a run of an
/// edited program.
namespace plait::drivers {

struct Action {
    runtime::ThreadId thread = 0;
    std::string function;
    /// As in "reads" and "queue->head", or "calls" and "pthread_join".
    std::string verb;
    std::string subject;

    auto operator<=>(const Action&) const = default;
};

struct Outline {
    /// Later steps are left out.
    static constexpr std::size_t longest = 20'000;

    std::vector<Action> actions;
    /// Indices into `actions`.
    std::vector<std::uint32_t> order;
};

Outline outline_of(const runtime::Trace& trace, const frontend::SiteTable& sites);

/// Where `trace` first leaves the saved run. It may go on past its end if `may_continue`. Renaming
/// a variable or moving code to another function makes no difference.
std::optional<Note> first_difference(const Outline& saved, bool may_continue,
                                     const runtime::Trace& trace, const frontend::SiteTable& sites);

/// Numbers the threads in the order of their creation, as a run with no table of threads does. An
/// edit can change the keys in that table.
void renumber_threads(Outline& outline, runtime::Schedule& schedule);

}  // namespace plait::drivers
