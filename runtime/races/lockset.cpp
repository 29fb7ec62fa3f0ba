#include "runtime/races/lockset.hpp"

#include <cstddef>
#include <utility>

namespace plait::runtime {

void LocksetChecker::create(ThreadId parent, ThreadId child) {
    const Member source = state_of(parent).self;
    log_.pass(source, state_of(child).self);
}

void LocksetChecker::join(ThreadId joiner, ThreadId ended) {
    const Member source = state_of(ended).self;
    log_.pass(source, state_of(joiner).self);
}

void LocksetChecker::release(ThreadId thread, std::uint64_t key) {
    pass_into(state_of(thread).self, locks_[key]);
}

void LocksetChecker::acquire(ThreadId thread, std::uint64_t key) {
    log_.pass(locks_[key], state_of(thread).self);
}

void LocksetChecker::atomic_read(ThreadId thread, std::uint64_t key, MemoryOrder order) {
    if (order == MemoryOrder::plain) {
        return;
    }
    const auto sequence = sequences_.find(key);
    if (sequence != sequences_.end()) {
        Thread& state = state_of(thread);
        pass_into(sequence->second, is_acquire(order) ? state.self : state.acquire_fence);
    }
}

void LocksetChecker::atomic_write(ThreadId thread, std::uint64_t key, MemoryOrder order,
                                  bool is_update) {
    if (!is_update) {
        commit_write(key, prepare_write(thread, order));
    } else if (const Member source = published_by(thread, order); source != LocksetLog::nobody) {
        pass_into(source, sequences_[key]);
    }
}

void LocksetChecker::fence(ThreadId thread, MemoryOrder order) {
    Thread& state = state_of(thread);
    if (is_acquire(order)) {
        log_.pass(state.acquire_fence, state.self);
    }
    if (is_release(order)) {
        pass_into(state.self, state.release_fence);
    }
}

Snapshot LocksetChecker::prepare_write(ThreadId thread, MemoryOrder order) {
    return {.sequence = log_.new_object(published_by(thread, order))};
}

void LocksetChecker::commit_write(std::uint64_t key, Snapshot snapshot) {
    if (const auto sequence = sequences_.find(key); sequence != sequences_.end()) {
        log_.retire(std::exchange(sequence->second, snapshot.sequence));
    } else if (snapshot.sequence != LocksetLog::nobody) {
        sequences_.emplace(key, snapshot.sequence);
    }
}

Snapshot LocksetChecker::copy_of(std::uint64_t key) {
    const auto sequence = sequences_.find(key);
    return sequence != sequences_.end() ? copy_of(Snapshot{sequence->second}) : Snapshot{};
}

std::optional<RaceAccess> LocksetChecker::access(const RaceAccess& current) {
    return history_.add(current, state_of(current.thread).self, log_);
}

void LocksetChecker::forget(std::uint64_t address, std::uint64_t size) {
    history_.forget(address, size);
}

LocksetChecker::Thread& LocksetChecker::state_of(ThreadId thread) {
    if (thread >= threads_.size()) {
        threads_.resize(std::size_t{thread} + 1);
    }
    Thread& state = threads_[thread];
    if (state.self == LocksetLog::nobody) {
        state.self = log_.new_thread();
    }
    return state;
}

LocksetChecker::Member LocksetChecker::published_by(ThreadId thread, MemoryOrder order) {
    if (order == MemoryOrder::plain) {
        return LocksetLog::nobody;
    }
    const Thread& state = state_of(thread);
    return is_release(order) ? state.self : state.release_fence;
}

void LocksetChecker::pass_into(Member source, Member& object) {
    if (object == LocksetLog::nobody) {
        object = log_.new_object(source);
    } else {
        log_.pass(source, object);
    }
}

}  // namespace plait::runtime
