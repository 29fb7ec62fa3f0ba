#include <cxxabi.h>
#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/native/ending.hpp"
#include "runtime/native/lifetimes.hpp"
#include "runtime/native/machine.hpp"

/// What C++ exceptions need of the runtime.
namespace plait::runtime {

namespace {

/// An exception turns out to be fatal once its frames are gone, but is reported where it began.
struct Throw {
    std::vector<Frame> frames;
    SiteId site = 0;
};

std::map<ThreadId, Throw> latest_throws;

std::uint64_t current_mark() {
    return __plait_branches + current_thread().unwindings;
}

}  // namespace

extern "C" {

plait_value __plait_native_note_unwinding(plait_site, unsigned, const plait_value*) {
    ++current_thread().unwindings;
    return {};
}

/// It differs between runs, but is only passed to `pending_since`.
plait_value __plait_native_mark_before_call(plait_site, unsigned, const plait_value*) {
    return {current_mark(), 0};
}

/// A call that took no branch with a term goes the same way in every run, and this one has not
/// thrown. A load would give a term to its result too, where the caller's two ways meet.
plait_value __plait_native_pending_since(plait_site site, unsigned, const plait_value* arguments) {
    return arguments[0].bits == current_mark()
               ? plait_value{}
               : __plait_load(site, sizeof(Address), PLAIT_PLAIN, arguments[1]);
}

plait_value __plait_native_note_throw(plait_site site, unsigned, const plait_value*) {
    const Thread& thread = current_thread();
    latest_throws[thread.id] = {thread.frames, site};
    return {};
}

plait_value __plait_native_fail_at_throw(plait_site site, unsigned, const plait_value* arguments) {
    const char* mangled = constant_text(arguments[1]).data();
    const char* type = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
    const std::string_view text = constant_text(arguments[2]);
    const std::string message =
        fmt::format("{} of type {}{}{}", constant_text(arguments[0]),
                    type != nullptr ? type : mangled, text.empty() ? "" : ": ", text);
    Thread& thread = current_thread();
    Throw& latest = latest_throws.at(thread.id);
    thread.frames.swap(latest.frames);
    fail_with_event(ViolationKind::crash, latest.site, message);
    // The run goes past it, and the thread stops where it really is.
    thread.frames.swap(latest.frames);
    fail(ViolationKind::crash, site, message);
}

}  // extern "C"

}  // namespace plait::runtime
