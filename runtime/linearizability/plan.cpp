#include "runtime/linearizability/plan.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace plait::linearizability {

CallCounts Plan::totals() const {
    CallCounts counts = 0;
    for (unsigned caller = 0; caller < callers(); ++caller) {
        counts += static_cast<CallCounts>(menus[caller].size()) * one_call_of(caller);
    }
    return counts;
}

const Menu& Plan::menu(unsigned caller, CallCounts made) const {
    static const Menu nothing;
    const unsigned position = count_for(made, caller);
    return position < menus[caller].size() ? menus[caller][position] : nothing;
}

unsigned Plan::longest_menu() const {
    std::size_t longest = 0;
    for (const std::vector<Menu>& of_caller : menus) {
        for (const Menu& each : of_caller) {
            longest = std::max(longest, each.size());
        }
    }
    return static_cast<unsigned>(longest);
}

CallId Plan::id_of(const Call& call) {
    const auto id = static_cast<CallId>(std::ranges::find(calls, call) - calls.begin());
    if (id == calls.size()) {
        calls.push_back(call);
    }
    return id;
}

namespace {

/// The ways in which the calls so far can be shared out.
using Stage = std::set<CallCounts>;

std::map<CallId, Stage> stages_after(const Plan& plan, const Stage& stage) {
    std::map<CallId, Stage> next;
    for (const CallCounts made : stage) {
        for (unsigned caller = 0; caller < plan.callers(); ++caller) {
            for (const CallId call : plan.menu(caller, made)) {
                next[call].insert(made + one_call_of(caller));
            }
        }
    }
    return next;
}

}  // namespace

/// Stages are numbered breadth first, so all paths to one are counted before it is left.
CallSequences::CallSequences(const Plan& plan, std::uint64_t most) {
    std::map<Stage, std::uint32_t> numbers{{Stage{0}, 0}};
    std::vector<const Stage*> stages{&numbers.begin()->first};
    std::vector<std::uint64_t> paths{1};
    count_ = 1;
    for (std::size_t from = 0; from < stages.size() && count_ <= most; ++from) {
        std::vector<Edge>& edges = edges_.emplace_back();
        for (auto& [call, stage] : stages_after(plan, *stages[from])) {
            const auto [entry, is_new] = numbers.try_emplace(std::move(stage), stages.size());
            if (is_new) {
                stages.push_back(&entry->first);
                paths.push_back(0);
            }
            paths[entry->second] += paths[from];
            count_ += edges.empty() ? 0 : paths[from];
            edges.push_back({call, entry->second});
        }
    }
}

}  // namespace plait::linearizability
