#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "runtime/races/lockset.hpp"

namespace plait::runtime {

// Happens-before by vector clocks, with each access compared to every earlier one. It has the
// interface of LocksetChecker and none of its code.
class VectorClockOracle {
public:
    static constexpr ThreadId thread_limit = 16;
    using Clock = std::array<unsigned, thread_limit>;

    void create(ThreadId parent, ThreadId child) { merge(now_[child], now_[parent]); }
    void join(ThreadId joiner, ThreadId ended) { merge(now_[joiner], now_[ended]); }
    void release(ThreadId thread, std::uint64_t key) { merge(locks_[key], now_[thread]); }
    void acquire(ThreadId thread, std::uint64_t key) { merge(now_[thread], locks_[key]); }

    void atomic_read(ThreadId thread, std::uint64_t key, MemoryOrder order) {
        if (order != MemoryOrder::plain) {
            merge(order == MemoryOrder::relaxed || order == MemoryOrder::release ? seen_[thread]
                                                                                 : now_[thread],
                  atomics_[key]);
        }
    }

    void atomic_write(ThreadId thread, std::uint64_t key, MemoryOrder order, bool is_update) {
        if (!is_update) {
            atomics_[key] = {};
        }
        merge(atomics_[key], prepare_write(thread, order));
    }

    void fence(ThreadId thread, MemoryOrder order) {
        if (order >= MemoryOrder::acquire && order != MemoryOrder::release) {
            merge(now_[thread], seen_[thread]);
        }
        if (order >= MemoryOrder::release) {
            fenced_[thread] = now_[thread];
        }
    }

    Clock prepare_write(ThreadId thread, MemoryOrder order) const {
        if (order == MemoryOrder::plain) {
            return {};
        }
        return order >= MemoryOrder::release ? now_[thread] : fenced_[thread];
    }

    void commit_write(std::uint64_t key, const Clock& clock) { atomics_[key] = clock; }

    // All the earlier accesses that `next` would race with.
    std::vector<RaceAccess> races(const RaceAccess& next) const {
        std::vector<RaceAccess> found;
        for (const auto& [old, tick, begin, end] : past_) {
            if (std::max(begin, next.address) < std::min(end, next.address + next.size) &&
                (old.writes || next.writes) && (!old.atomic || !next.atomic) &&
                now_[next.thread][old.thread] < tick) {
                found.push_back(old);
            }
        }
        return found;
    }

    void record(const RaceAccess& access) {
        past_.push_back({access, ++now_[access.thread][access.thread], access.address,
                         access.address + access.size});
    }

    void forget(std::uint64_t address, std::uint64_t size) {
        std::vector<Piece> kept;
        for (const auto& [old, tick, begin, end] : past_) {
            kept.push_back({old, tick, begin, std::min(end, address)});
            kept.push_back({old, tick, std::max(begin, address + size), end});
        }
        std::erase_if(kept, [](const Piece& piece) { return piece.begin >= piece.end; });
        past_ = kept;
    }

private:
    // The bytes of an access that are not forgotten.
    struct Piece {
        RaceAccess access;
        unsigned tick;
        std::uint64_t begin;
        std::uint64_t end;
    };

    static void merge(Clock& into, const Clock& from) {
        std::ranges::transform(into, from, into.begin(), std::ranges::max);
    }

    std::array<Clock, thread_limit> now_{};
    std::array<Clock, thread_limit> seen_{};
    std::array<Clock, thread_limit> fenced_{};
    std::map<std::uint64_t, Clock> locks_;
    std::map<std::uint64_t, Clock> atomics_;
    std::vector<Piece> past_;
};

}  // namespace plait::runtime
