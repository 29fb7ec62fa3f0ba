#pragma once

#include <functional>
#include <string_view>

#include "tests/differential/cycles.hpp"
#include "tests/differential/flat_code.hpp"
#include "tests/differential/memory.hpp"
#include "tests/differential/oracle.hpp"
#include "tests/differential/state.hpp"

namespace plait::differential {

/// The meaning of the language: which states follow which.
class Machine {
public:
    /// Outcomes and violations go to `truth` as they are met.
    Machine(const Program& program, Model model, RaceRule rule, Truth& truth);

    State initial();
    /// `visit` may swap the state with another.
    void for_each_successor(const State& state,
                            const std::function<void(State& next, int thread, Effects)>& visit);
    /// Valid until the next call.
    std::string_view key(const State& state) { return state.key(flat_, key_space_); }
    Fate fate_of(const State& state) const;
    /// The other names that fit a state from which no thread gets any further.
    void note_arguable_kinds(const State& state);
    bool raced() const { return memory_.raced(); }

private:
    const Statement& next_of(const State& state, int thread) const;
    int mutex_of(const ThreadState& thread, const Statement& statement) const;
    void stop(ThreadState& thread, const Violation& violation);

    void start(State& state, int thread, Value argument);
    void run_private(State& state, int thread);
    void run_one_private(State& state, int thread, const Statement& statement);
    void finish_step(State& state, int thread, Value result);

    bool only_counts_relocks(const State& state, int thread) const;
    bool can_step(const State& state, int thread) const;
    int alternatives(const State& state, int thread) const;
    bool step(State& state, int thread, int alternative);
    Value access(State& state, int thread, const Statement& statement, bool fails);
    Value use_lock(State& state, int thread, const Statement& statement) const;
    Value use_spinlock(State& state, int thread, Action action) const;
    void arrive(State& state, int thread, int serial);

    const Program& program_;
    FlatCode flat_;
    RaceRule rule_;
    Memory memory_;
    Truth& truth_;
    bool sections_hold_up_;
    /// A try-lock can tell that a lock was taken and given back, and a busy wait may drop a lock
    /// that it holds at entry. Neither is a stutter.
    bool locking_changes_;
    /// Of the step being taken.
    Effects effects_;
    /// Used again and again, since allocating would take most of the time.
    State next_;
    KeySpace key_space_{};
};

}  // namespace plait::differential
