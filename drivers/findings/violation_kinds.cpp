#include "drivers/findings/violation_kinds.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace plait::drivers {
namespace {

using runtime::ViolationKind;

struct KindText {
    ViolationKind kind;
    std::string_view name;
    /// For a run that gives no message of its own.
    std::string_view message;
};

constexpr auto kind_texts = std::to_array<KindText>({
    {ViolationKind::assertion, "assertion", "an assertion fails"},
    {ViolationKind::data_race, "data-race", "nothing orders two conflicting accesses"},
    {ViolationKind::deadlock, "deadlock", "every unfinished thread is blocked for good"},
    {ViolationKind::livelock, "livelock", "a thread spins for good"},
    {ViolationKind::use_after_free, "use-after-free", "an object is used after its end"},
    {ViolationKind::double_free, "double-free", "a heap block is freed twice"},
    {ViolationKind::invalid_access, "invalid-access", "an access is outside every object"},
    {ViolationKind::uninitialized_read, "uninitialized-read", "a value is read before it is set"},
    {ViolationKind::lock_misuse, "lock-misuse", "a lock is misused"},
    {ViolationKind::barrier_misuse, "barrier-misuse", "a barrier is misused"},
    {ViolationKind::leak, "leak", "nothing points to a heap block when the program ends"},
    {ViolationKind::not_linearizable, "not-linearizable",
     "no order of the calls explains their results"},
    {ViolationKind::crash, "crash", "the program crashes"},
});

const KindText& text_of(ViolationKind kind) {
    const auto* found = std::ranges::find(kind_texts, kind, &KindText::kind);
    if (found == kind_texts.end()) {
        throw std::logic_error("a kind of violation has no name");
    }
    return *found;
}

}  // namespace

std::string_view name_of(ViolationKind kind) {
    return text_of(kind).name;
}

std::string_view meaning_of(ViolationKind kind) {
    return text_of(kind).message;
}

std::optional<ViolationKind> violation_kind_named(std::string_view name) {
    const auto* found = std::ranges::find(kind_texts, name, &KindText::name);
    return found == kind_texts.end() ? std::nullopt : std::optional(found->kind);
}

}  // namespace plait::drivers
