#pragma once

#include <vector>

#include "tests/differential/flat_code.hpp"
#include "tests/differential/oracle.hpp"
#include "tests/differential/state.hpp"

namespace plait::differential {

/// Stops the thread that caused it.
struct Violation {
    const char* kind;
    /// Another name that would be as right.
    const char* alias = nullptr;
};

/// The standards leave some edges of happens-before open: whether a thread's later store continues
/// its release sequence, whether a rwlock orders its readers, and whether a local's end is a write.
enum class RaceRule : std::uint8_t { ignored, fewest_races, most_races };

struct Access {
    int object = 0;
    int cell = 0;
    int span = 1;
};

/// Objects, store buffers and happens-before.
class Memory {
public:
    Memory(const Program& program, const FlatCode& flat, Model model, RaceRule rule);

    void initialise(State& state) const;
    static Value address_of(int object, Value index);
    static int object_of(Value pointer);
    Access locate(const State& state, Value pointer, Value index, int span) const;
    int bytes_of(const Access& access) const;

    Value load(State& state, int thread, const Access& access, Order order);
    void store(State& state, int thread, const Access& access, Value value, Order order);
    /// The second half of a read-modify-write.
    void modify(State& state, int thread, const Access& access, Value value, Order order);
    /// What a load would give.
    Value peek(const State& state, int thread, const Access& access) const;
    /// A plain store in glibc, so it may be buffered.
    void release_spinlock(State& state, int thread) const;
    void commit(State& state, int thread) const;
    static void fence(ThreadState& thread, Order order);

    /// Whether the program bounds its buffers, and a store would exceed that.
    bool is_full(const ThreadState& thread) const;

    struct Allocation {
        Value pointer;
        /// It took the place of a block that nobody had freed.
        bool leaks = false;
    };

    Allocation allocate(State& state, int thread, Life life) const;
    bool is_allocated(Value pointer) const;
    void release(State& state, int thread, Value pointer, Life life);

    /// Whether the accesses from here on race with nothing.
    void tolerate(bool tolerates) { tolerates_ = tolerates; }
    bool raced() const { return raced_; }

private:
    struct Object {
        int first_cell;
        int length;
        int bytes;
        bool may_race;
    };

    struct AccessKind {
        int thread;
        int cell;
        bool writes;
        bool atomic;

        bool operator==(const AccessKind&) const = default;
    };

    void add_object(int length, int bytes, bool may_race);
    bool is_pointed_to(const State& state, int object) const;
    void wipe(State& state, int object) const;
    void note(State& state, int thread, const Access& access, bool writes, Order order);
    void issue(State& state, int thread, const BufferedStore& written, Order order) const;
    void write(State& state, int thread, const BufferedStore& written, bool modifies) const;

    const Program& program_;
    const FlatCode& flat_;
    Model model_;
    RaceRule rule_;
    std::vector<Object> objects_;
    std::vector<int> cell_bytes_;
    /// By thread.
    std::vector<int> first_blocks_;
    /// What each bit of a clock stands for.
    std::vector<AccessKind> kinds_;
    bool tolerates_ = false;
    bool raced_ = false;
};

}  // namespace plait::differential
