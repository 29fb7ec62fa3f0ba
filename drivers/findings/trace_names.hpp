#pragma once

#include <string>
#include <string_view>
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
    /// The library function that it is in, be that called or inlined; else empty.
    std::string_view callee = {};

    bool is_in_library() const { return call != 0 || !callee.empty(); }
};

/// Finds the threads, objects and locations of one trace as the user knows them.
class TraceNames {
public:
    TraceNames(const runtime::Trace& trace, const frontend::SiteTable& sites);

    const runtime::Trace& trace() const { return trace_; }
    const SourceMap& sites() const { return sites_; }

    Origin origin(runtime::TraceContext context, runtime::SiteId site) const;
    /// The site and the calls around it, innermost first.
    std::vector<runtime::SiteId> chain(runtime::TraceContext context, runtime::SiteId site) const;
    /// The start of that chain, which recursion could make as long as the trace.
    std::vector<runtime::SiteId> nearest_calls(runtime::TraceContext context,
                                               runtime::SiteId site) const;
    /// Where the thread was last in the user's code before an event, or else where its creator was.
    /// If the trace has neither, where the program starts.
    runtime::SiteId last_users_site(runtime::ThreadId thread, runtime::TraceEvent before) const;

    /// "main", "thread 2 (worker)".
    std::string thread(std::uint64_t id) const;
    std::vector<std::string> threads() const;

    /// The object that holds the address or ends there, or null.
    const runtime::ObjectRecord* object_at(runtime::Address address) const;
    /// The one that an access out of bounds was most likely meant for, or null.
    const runtime::ObjectRecord* object_near(runtime::Address address) const;

private:
    void note_thread(runtime::ThreadId thread, runtime::TraceContext context, runtime::SiteId site);

    runtime::Trace trace_;
    SourceMap sites_;
    /// By thread id: the function that the thread was started with, if it is known.
    std::vector<std::string> thread_functions_;
    /// By address.
    std::vector<const runtime::ObjectRecord*> objects_;
};

inline bool is_access(const runtime::EventRecord& event) {
    const runtime::EventKind kind = event.operation.kind;
    return kind == runtime::EventKind::load || kind == runtime::EventKind::store ||
           kind == runtime::EventKind::update;
}

}  // namespace plait::drivers
