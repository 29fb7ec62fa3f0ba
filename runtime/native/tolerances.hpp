#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "runtime/native/thread.hpp"

namespace plait::runtime {

/// Which accesses race with nothing, because a suppression, an attribute or an annotation says so.
/// The trace tells the problem of each, which must have no race goal that a run would not confirm.
class Tolerances {
public:
    /// Whether the program has any at all.
    static bool exist();

    Tolerances();

    /// Marks an event of the thread's at this site, where the code or its callers are tolerated.
    void describe(Operation<TraceTerm>& operation, const Thread& thread, SiteId site) const;
    /// Whether the bytes themselves are, whoever accesses them.
    bool cover(const ByteRange& access);

    void add(const ByteRange& range);
    /// How many annotations have begun to ignore the thread's accesses, and not ended that.
    std::uint8_t& ignoring(ThreadId thread) { return ignoring_[thread]; }

private:
    struct Entry {
        ByteRange range;
        bool is_traced = false;
    };

    bool has(SiteId site, unsigned flag) const {
        return site < sites_.size() && (sites_[site] & flag) != 0;
    }
    static void trace(Entry& entry);

    /// The `plait_tolerance` flags of each site.
    std::vector<std::uint8_t> sites_;
    /// By the address of their object.
    std::unordered_map<Address, std::vector<Entry>> ranges_;
    std::unordered_map<ThreadId, std::uint8_t> ignoring_;
};

}  // namespace plait::runtime
