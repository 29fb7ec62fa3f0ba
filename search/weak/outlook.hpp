#pragma once

#include <boost/dynamic_bitset.hpp>
#include <tuple>

namespace plait::search {

struct Program;

/// What a thread, with those that it creates, may yet ask of the history.
struct Outlook {
    /// By weak location: it may load an old store before it makes one there; it may act on an old
    /// store in any way; and the stores there matter to it at all.
    boost::dynamic_bitset<> loads_old;
    boost::dynamic_bitset<> acts_on_old;
    boost::dynamic_bitset<> needs;
    /// Its knowledge matters; and so does what a fence would acquire, or has released.
    bool needs_knowledge = false;
    bool needs_collected = false;
    bool needs_released = false;

    auto parts() const {
        return std::tie(loads_old, acts_on_old, needs, needs_knowledge, needs_collected,
                        needs_released);
    }
    bool operator<(const Outlook& other) const { return parts() < other.parts(); }
};

/// Fills in `Program::outlooks`, of which the first asks nothing, and each class's `outlook`.
void find_outlooks(Program& program);

}  // namespace plait::search
