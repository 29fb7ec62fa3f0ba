#pragma once

#include <boost/container/flat_set.hpp>

#include "search/compile/program.hpp"

/// A reader that takes mutexes only holds others up, which matters to nothing but a deadlock.
/// Suppose that threads wait for nothing but mutexes while they hold one, and hold none at their
/// end. Then a mutex that stays locked leads, from holder to holder, into a cycle of nested
/// mutexes. So a reader whose nestings are on no cycle can be left out.
namespace plait::search {

bool holds_mutexes_only_for_mutexes(const Problem& problem);

/// The nestings that a search has seen. One reader at a time is enough to see them all.
class LockOrder {
public:
    struct Nesting {
        std::uint32_t held;
        /// `none` if the thread ends.
        std::uint32_t wanted;
        RoleId role;

        auto operator<=>(const Nesting&) const = default;
    };

    void note(const Nesting& nesting) { nestings_.insert(nesting); }
    void merge(const LockOrder& other) {
        nestings_.insert(other.nestings_.begin(), other.nestings_.end());
    }
    /// The threads that the search has left out, but that a deadlock may need.
    std::vector<ThreadId> missed_threads(const Program& program) const;

private:
    boost::container::flat_set<Nesting> nestings_;
};

}  // namespace plait::search
