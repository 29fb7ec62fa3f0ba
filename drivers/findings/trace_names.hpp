#pragma once

#include <map>
#include <string>
#include <vector>

#include "drivers/findings/source_map.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// The user's code that an event belongs to.
struct Origin {
    /// 0 if no code of the user's is on the stack.
    runtime::SiteId site = 0;
    /// If the event is inside a library model, the user's call of it; else 0.
    runtime::TraceContext call = 0;
};

/// Names the threads, objects, values and locations of one trace as the user knows them.
class TraceNames {
public:
    TraceNames(const runtime::Trace& trace, const frontend::SiteTable& sites);

    const runtime::Trace& trace() const { return trace_; }
    const SourceMap& sites() const { return sites_; }

    Origin origin(runtime::TraceContext context, runtime::SiteId site) const;
    /// The site and the calls around it, innermost first.
    std::vector<runtime::SiteId> chain(runtime::TraceContext context, runtime::SiteId site) const;
    /// Where the thread was last in the user's code before an event, or else where its creator was.
    /// If the trace has neither, where the program starts.
    runtime::SiteId last_users_site(runtime::ThreadId thread, runtime::TraceEvent before) const;
    Location location(const runtime::CallStack& place) const;

    /// "main", "thread 2 (worker)".
    std::string thread(std::uint64_t id) const;
    std::vector<std::string> threads() const;

    /// The object that holds the address or ends there, or null.
    const runtime::ObjectRecord* object_at(runtime::Address address) const;
    /// The one that an access out of bounds was most likely meant for, or null.
    const runtime::ObjectRecord* object_near(runtime::Address address) const;

    /// The smallest part there: "queue.cells[2].next", "word+1", "heap block from queue.c:12".
    std::string memory(runtime::Address address) const { return part(address, true); }
    /// The object of a hidden cell, whose key may be any byte of the object's first word.
    std::string cell(runtime::Address key) const { return memory(key & ~runtime::Address{3}); }
    /// The largest that starts there: "queue.cells[2]".
    std::string object(runtime::Address address) const { return part(address, false); }
    std::string value(runtime::Bits bits, unsigned size, frontend::ValueFormat format) const;

private:
    void note_thread(runtime::ThreadId thread, runtime::TraceContext context, runtime::SiteId site);
    std::string name(const runtime::ObjectRecord& object) const;
    std::string part(runtime::Address address, bool smallest) const;
    std::string pointer(runtime::Address address) const;

    runtime::Trace trace_;
    SourceMap sites_;
    /// By thread id: the function that the thread was started with, if it is known.
    std::vector<std::string> thread_functions_;
    /// By address.
    std::vector<const runtime::ObjectRecord*> objects_;
    /// The addresses of the heap blocks that each of the user's calls made, in order.
    std::map<runtime::SiteId, std::vector<runtime::Address>> heap_blocks_;
};

}  // namespace plait::drivers
