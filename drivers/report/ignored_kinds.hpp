#pragma once

#include <array>
#include <string_view>

#include "frontend/leniency.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// A kind of violation that `--ignore` takes.
struct IgnorableKind {
    runtime::ViolationKind kind;
    bool runtime::Settings::* is_checked;
    /// What a `verified` then says.
    std::string_view omission;
};

inline constexpr auto ignorable_kinds = std::to_array<IgnorableKind>({
    {runtime::ViolationKind::data_race, &runtime::Settings::races,
     "Data races were not checked (--no-races, or --ignore data-race)."},
    {runtime::ViolationKind::uninitialized_read, &runtime::Settings::uninitialized_reads,
     "Uninitialised reads were not checked (--ignore): each gave 0, and no other value was tried. "
     "Other memory errors were checked."},
    {runtime::ViolationKind::deadlock, &runtime::Settings::deadlocks,
     "Deadlocks were not checked (--ignore)."},
    {runtime::ViolationKind::livelock, &runtime::Settings::livelocks,
     "Livelocks were not checked (--ignore), nor threads that stay blocked while another spins."},
    {runtime::ViolationKind::lock_misuse, &runtime::Settings::lock_misuse,
     "Misuse of locks was not checked (--ignore): such calls went on, and any thread could unlock "
     "a mutex."},
});

/// The front end has a part in ignoring some kinds.
inline void follow_settings(frontend::Leniency& leniency, const runtime::Settings& settings) {
    leniency.uninitialized_reads = !settings.uninitialized_reads;
    leniency.lock_misuse = !settings.lock_misuse;
}

}  // namespace plait::drivers
