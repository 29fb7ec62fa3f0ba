#pragma once

#include <cstdint>
#include <vector>

#include "runtime/protocol/calls.hpp"

namespace plait::linearizability {

using runtime::CallCounts;
using runtime::count_for;
using runtime::one_call_of;

/// An index into `Plan::calls`.
using CallId = std::uint32_t;

struct Call {
    std::uint32_t operation = 0;
    /// 0 for none.
    std::int64_t argument = 0;

    bool operator==(const Call&) const = default;
};

/// The calls among which a caller chooses at one position.
using Menu = std::vector<CallId>;

/// Every combination of calls that a test makes.
struct Plan {
    std::vector<Call> calls;
    /// By caller and position.
    std::vector<std::vector<Menu>> menus;

    unsigned callers() const { return static_cast<unsigned>(menus.size()); }
    /// How many calls each caller makes.
    CallCounts totals() const;
    /// What the caller may do once `made` calls have been made. Empty if it is done.
    const Menu& menu(unsigned caller, CallCounts made) const;
    unsigned longest_menu() const;
    /// Adds the call if it is new.
    CallId id_of(const Call& call);
};

/// The sequences of calls that the callers could make between them, whoever makes which: a
/// deterministic automaton that starts in stage 0.
class CallSequences {
public:
    struct Edge {
        CallId call;
        std::uint32_t stage;
    };

    /// Gives up, with a `count` above `most`, if there are more sequences than that.
    CallSequences(const Plan& plan, std::uint64_t most);

    /// Empty once all calls are made.
    const std::vector<Edge>& after(std::uint32_t stage) const { return edges_[stage]; }
    /// Of the complete sequences.
    std::uint64_t count() const { return count_; }

private:
    std::vector<std::vector<Edge>> edges_;
    std::uint64_t count_ = 0;
};

}  // namespace plait::linearizability
