#pragma once

#include <cstdint>
#include <vector>

namespace plait::runtime {

// The locksets of all accesses, evaluated lazily from a log of synchronisation.
//
// A lockset has members: threads, and the locks and other objects that carry order between them.
// It starts as the accessing thread alone. Each log entry passes membership on, as a release does
// from a thread to a lock, and an acquire from a lock to a thread. A thread is then in the set
// exactly if the access happens before what the thread does next (Elmas and Qadeer,
// MSR-TR-2005-118).
//
// One thread's locksets are nested, older ones around newer ones, so they share a table and one
// pass over the log. All queries together take at most one such pass for each thread asked about.
class LocksetLog {
public:
    using Member = std::uint32_t;
    // The length of the log at some moment.
    using Time = std::uint32_t;

    // Belongs to no lockset.
    static constexpr Member nobody = 0;

    Time now() const { return static_cast<Time>(log_.size()); }

    Member new_thread();
    // An object that belongs to the locksets that hold `source` now.
    Member new_object(Member source);
    // Gives up an object, so that tables grow with the live ones only.
    void retire(Member object);

    // Every lockset that holds `source` gains `target`.
    void pass(Member source, Member target);

    // Whether the lockset of an access that thread `owner` made at `time` holds `thread` now.
    bool holds(Member owner, Time time, Member thread);

private:
    struct Entry {
        Member source;
        Member target;
        // The target first leaves all locksets: its number was a retired object's.
        bool resets;
    };

    // The other end of an entry, and the time just after it.
    struct Link {
        Member peer = nobody;
        Time time = 0;
    };

    struct Summary {
        bool is_thread = false;
        Time born = 0;
        Link last_in;
        Link last_out;
        // For a thread: its locksets as of time `evaluated`. Those of its accesses before
        // `held_before[m]` hold member m.
        Time evaluated = 0;
        std::vector<Time> held_before;
    };

    void append(Entry entry);
    bool evaluate(Member owner, Time time, Member thread);

    std::vector<Entry> log_;
    std::vector<Summary> members_ = std::vector<Summary>(1);
    std::vector<Member> retired_;
};

}  // namespace plait::runtime
