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
    for (Clock* clock : {&writer_clock, &reader_clock, &semaphore_clock}) {
        *clock &= ~bit;
    }
}

std::string State::key() const {
    std::string bytes;
    const auto put_one = [&](Value value) {
        for (; value >= 0x80; value >>= 7) {
            bytes.push_back(static_cast<char>(value | 0x80));
        }
        bytes.push_back(static_cast<char>(value));
    };
    const auto put = [&](auto... values) { (put_one(static_cast<Value>(values)), ...); };
    for (const ThreadState& thread : threads) {
        put(thread.status, thread.position, thread.allocations, thread.read_locks, thread.clock,
            thread.fenced, thread.pending, thread.registers.size(), thread.buffer.size());
        for (const Value value : thread.registers) {
            put(value);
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
        put(owners[mutex] - nobody, mutex_clocks[mutex]);
    }
    put(writer - nobody, permits, accessed, writer_clock, reader_clock, semaphore_clock);
    for (const auto& [origin, clock] : sequences) {
        if (clock != 0) {
            put(origin.first, origin.second, clock);
        }
    }
    return bytes;
}

}  // namespace plait::differential
