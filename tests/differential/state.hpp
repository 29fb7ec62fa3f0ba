#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tests/differential/flat_code.hpp"

namespace plait::differential {

/// A vector clock matters only for how it compares with each thread's latest access of each kind
/// to each cell. Keeping just that, one bit for each, leaves a spin loop with finitely many states.
using Clock = std::uint64_t;

/// Stands for the cell in the store that gives the spinlock back, which spans none.
inline constexpr int spinlock_word = -1;

struct BufferedStore {
    int cell = 0;
    int span = 1;
    Value value = 0;
    Clock released = 0;
};

enum class Status : std::uint8_t {
    unborn,
    running,
    sleeping,
    at_barrier,
    failed,
    assumed_away,
    ended,
    joined,
};

enum class Once : std::uint8_t { fresh, running, done };

struct ThreadState {
    Status status = Status::unborn;
    int position = 0;
    int allocations = 0;
    int read_locks = 0;
    bool holds_spinlock = false;
    int spurious_wakeups = 0;
    /// An ended thread keeps only its result.
    std::vector<Value> registers;
    /// Oldest first.
    std::vector<BufferedStore> buffer;
    Clock clock = 0;
    /// The clock at the last release fence, and what the next acquire fence will add.
    Clock fenced = 0;
    Clock pending = 0;

    bool is_under_way() const {
        return status == Status::running || status == Status::sleeping ||
               status == Status::at_barrier;
    }
};

struct Cell {
    Value value = 0;
    bool defined = false;
};

enum class Life : std::uint8_t { dead, global, heap, local };

inline constexpr int nobody = -1;

using KeySpace = std::array<char, 1024>;

struct State {
    std::vector<ThreadState> threads;
    std::vector<Cell> cells;
    std::vector<Life> objects;
    std::array<int, mutex_count> owners{};
    /// Of the recursive mutex.
    int relocks = 0;
    int writer = nobody;
    int permits = 0;
    /// As memory has it, which under TSO is for longer than a thread holds it.
    bool spinlock_taken = false;
    Once once = Once::fresh;

    /// The accesses that have happened.
    Clock accessed = 0;
    /// What the release sequences of a cell carry, by the cell and the thread that began them.
    boost::container::flat_map<std::pair<int, int>, Clock> sequences;
    std::array<Clock, mutex_count> mutex_clocks{};
    Clock writer_clock = 0;
    Clock reader_clock = 0;
    Clock semaphore_clock = 0;
    Clock spinlock_clock = 0;
    Clock once_clock = 0;

    /// Makes a newer access take the place of the one that `bit` stood for.
    void forget(Clock bit);
    /// Equal only for states that differ in nothing but dead registers. Lies in `space`.
    std::string_view key(const FlatCode& flat, KeySpace& space) const;
};

}  // namespace plait::differential
