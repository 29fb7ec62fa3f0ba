#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "drivers/findings/location.hpp"
#include "drivers/findings/trace_names.hpp"

namespace plait::drivers {

/// Tells which functions only carry out their caller's operation, so that a report sends its reader
/// to the caller. A wrapper is called by name, accesses only its own locals and what its parameters
/// point to, and does one thing in each call, apart from fences. If it picks members itself, its
/// source has only that one operation. All code in system headers counts as wrappers.
class Wrappers {
public:
    explicit Wrappers(const TraceNames& names);

    /// A note at the innermost of the user's sites in a chain. `event` is what happened there, if
    /// that is known.
    StackedNote note(std::span<const runtime::SiteId> chain, const runtime::EventRecord* event,
                     std::string text) const;
    StackedNote note(const runtime::EventRecord& event, std::string text) const;
    /// At a block's allocation. A function that returns the block with no type is a wrapper here.
    StackedNote note(const runtime::ObjectRecord& object, std::string text) const;
    /// The call that gives a block its type, or the outermost that passes it on.
    runtime::SiteId receiver_of(const runtime::ObjectRecord& block) const;

private:
    struct Function {
        bool is_wrapper = true;
        /// Accesses and calls.
        std::size_t operations = 0;
    };

    static std::pair<std::string_view, std::string_view> key_of(const frontend::Site& site) {
        return {site.file, site.function};
    }
    void read_source();
    void read_run();
    bool is_wrapped(runtime::SiteId site, runtime::SiteId call,
                    const runtime::EventRecord* event) const;

    const TraceNames& names_;
    const SourceMap& sites_;
    std::map<std::pair<std::string_view, std::string_view>, Function> functions_;
};

}  // namespace plait::drivers
