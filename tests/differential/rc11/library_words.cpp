#include "tests/differential/rc11/library_words.hpp"

#include "tests/differential/memory.hpp"

namespace plait::differential::rc11 {
namespace {

/// The word of a lock is the number of its readers, or this plus the thread that holds it.
constexpr Value held_by = 100;

constexpr Value once_running = 1;
constexpr Value once_done = 2;

Reaction takes(Value written) {
    return {Order::acquire, written, 1};
}

Reaction gives(Value written) {
    return {Order::release, written, 1};
}

/// The word counts all arrivals. That orders no more than a barrier does, provided that the same
/// threads meet in every round.
std::optional<Reaction> meet(Value count, Value word, Caller& caller) {
    const Value own = caller.barrier_arrivals;
    caller.is_at_barrier = !caller.is_at_barrier;
    if (!caller.is_at_barrier) {
        return word >= own * count ? std::optional(Reaction{Order::acquire}) : std::nullopt;
    }
    if (word / count > own) {
        throw Unusable{};
    }
    ++caller.barrier_arrivals;
    return gives(word + 1);
}

}  // namespace

std::optional<Reaction> call_library(const Program& program, Action action, Value word,
                                     Caller& caller) {
    const Value own = held_by + caller.thread;
    const Reaction failure{.failed = true};
    const auto once_it_can = [](bool can, const Reaction& reaction) {
        return can ? std::optional(reaction) : std::nullopt;
    };
    switch (action) {
        case Action::lock:
        case Action::spin_lock:
        case Action::write_lock: return once_it_can(word == 0, takes(own));
        case Action::try_lock:
        case Action::try_spin_lock:
        case Action::try_write_lock: return word == 0 ? takes(own) : failure;
        case Action::read_lock:
            ++caller.read_locks;
            return once_it_can(word < held_by, takes(word + 1));
        case Action::try_read_lock:
            caller.read_locks += word < held_by ? 1 : 0;
            return word < held_by ? takes(word + 1) : failure;
        case Action::unlock:
        case Action::spin_unlock:
        case Action::unlock_rwlock:
            if (word == own) {
                return gives(0);
            }
            if (action != Action::unlock_rwlock || caller.read_locks-- == 0) {
                throw Violation{"lock-misuse"};
            }
            return gives(word - 1);
        case Action::post: return gives(word + 1);
        case Action::take: return once_it_can(word > 0, takes(word - 1));
        case Action::try_take: return word > 0 ? takes(word - 1) : failure;
        case Action::once:
            return word == 0 ? takes(once_running)
                             : once_it_can(word == once_done, {Order::acquire});
        case Action::end_once: return gives(once_done);
        case Action::barrier: return meet(program.barrier_count, word, caller);
        default: throw Unusable{};
    }
}

}  // namespace plait::differential::rc11
