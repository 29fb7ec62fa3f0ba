#include "tests/differential/state.hpp"

namespace plait::differential {

void State::forget(Clock bit) {
    for (ThreadState& thread : threads) {
        for (Clock* clock : {&thread.clock, &thread.fenced, &thread.pending}) {
            *clock &= ~bit;
        }
        for (BufferedStore& buffered : thread.buffer) {
            buffered.released &= ~bit;
        }
    }
    for (auto& [origin, clock] : sequences) {
        clock &= ~bit;
    }
    for (Clock& clock : mutex_clocks) {
        clock &= ~bit;
    }
    for (Clock* clock :
         {&writer_clock, &reader_clock, &semaphore_clock, &spinlock_clock, &once_clock}) {
        *clock &= ~bit;
    }
}

std::string_view State::key(const FlatCode& flat, KeySpace& space) const {
    char* end = space.data();
    const char* const limit = end + space.size() - 2 * sizeof(Value);
    const auto put_one = [&](Value value) {
        if (end > limit) {
            throw Unusable{};
        }
        for (; value >= 0x80; value >>= 7) {
            *end++ = static_cast<char>(value | 0x80);
        }
        *end++ = static_cast<char>(value);
    };
    const auto put = [&](auto... values) { (put_one(static_cast<Value>(values)), ...); };
    put(accessed);
    // A clock has only bits that `accessed` has.
    const auto put_clocks = [&](auto... clocks) {
        if (accessed != 0) {
            put(clocks...);
        }
    };
    for (std::size_t number = 0; number < threads.size(); ++number) {
        const ThreadState& thread = threads[number];
        put(thread.status, thread.position, thread.allocations, thread.read_locks,
            thread.holds_spinlock, thread.spurious_wakeups, thread.buffer.size());
        put_clocks(thread.clock, thread.fenced, thread.pending);
        if (thread.status == Status::ended) {
            put(thread.registers.front());
        } else if (thread.is_under_way()) {
            for (const Register live : flat.threads[number].live[thread.position]) {
                put(thread.registers[live]);
            }
        }
        for (const BufferedStore& buffered : thread.buffer) {
            put(buffered.cell, buffered.span, buffered.value, buffered.released);
        }
    }
    for (const Cell& cell : cells) {
        put(cell.value, cell.defined);
    }
    for (const Life life : objects) {
        put(life);
    }
    for (int mutex = 0; mutex < mutex_count; ++mutex) {
        put(owners[mutex] - nobody);
        put_clocks(mutex_clocks[mutex]);
    }
    put(relocks, writer - nobody, permits, spinlock_taken, once);
    put_clocks(writer_clock, reader_clock, semaphore_clock, spinlock_clock, once_clock);
    for (const auto& [origin, clock] : sequences) {
        if (clock != 0) {
            put(origin.first, origin.second, clock);
        }
    }
    return {space.data(), end};
}

}  // namespace plait::differential
