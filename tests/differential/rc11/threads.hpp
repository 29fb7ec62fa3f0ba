#pragma once

#include <vector>

#include "tests/differential/memory.hpp"
#include "tests/differential/rc11/execution.hpp"
#include "tests/differential/rc11/library_words.hpp"

namespace plait::differential::rc11 {

/// How things stood when a thread last came to the top of a loop.
struct LapStart {
    int position = 0;
    int first_event = 0;
    std::vector<Value> live_values = {};
};

struct Thread {
    ThreadState state;
    Caller caller;
    /// Why it has failed.
    Violation violation{nullptr};
    int last_event = no_event;
    std::vector<LapStart> laps = {};
    /// If it has stopped after a lap that changed nothing, that lap's first event.
    int spins_from = no_event;
    bool has_spare_lap = true;
    /// How often it has gone round again after a lap that changed something.
    int busy_laps = 0;

    bool can_run() const { return state.status == Status::running && spins_from == no_event; }
};

/// Runs what a thread does between its events.
class Interpreter {
public:
    Interpreter(const Program& program, const FlatCode& flat, int most_busy_laps);

    const Statement& next_of(const Thread& thread) const;
    Value value_of(const Thread& thread, const Expression& expression) const;
    /// Of the thread's next step, which is an access or a library call. Throws a Violation for a
    /// bad address.
    Location location_of(const Thread& thread) const;
    /// Nothing for a location on the heap.
    std::optional<Value> initial_value(Location location) const;
    int bytes_of(Location location) const;
    Value allocate(Thread& thread) const;

    /// Runs up to the next statement that has an event.
    void run(Thread& thread, const Execution& execution) const;

private:
    void run_statement(Thread& thread, const Execution& execution) const;
    void note_lap(Thread& thread, const Execution& execution, int jump) const;
    bool changes_nothing(const Thread& thread, const Execution& execution, int first_event) const;

    const Program& program_;
    const FlatCode& flat_;
    int most_busy_laps_;
    bool tries_locks_ = false;
    /// By thread and position.
    std::vector<std::vector<bool>> is_loop_top_;
};

}  // namespace plait::differential::rc11
