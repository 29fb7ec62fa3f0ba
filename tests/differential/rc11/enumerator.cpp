#include "tests/differential/rc11/enumerator.hpp"

#include <algorithm>

#include "tests/differential/evaluation.hpp"
#include "tests/differential/rc11/axioms.hpp"
#include "tests/differential/rc11/threads.hpp"
#include "tests/differential/rc11/verdicts.hpp"

namespace plait::differential::rc11 {
namespace {

/// The values that a load may guess under `Flaw::thin_air`.
constexpr Value highest_guess = 2;

struct Prefix {
    Execution execution;
    std::vector<Thread> threads;
    /// For each thread, the first event that its next one may wait for. 0 leaves it free.
    std::vector<int> waits_from;
    /// A load whose store is still to come.
    int guess = no_event;
};

/// Adds one event after another, in an order that extends sb and rf. Every prefix of a consistent
/// execution is consistent, so the others can be dropped early. To build each graph just once, the
/// lowest thread goes first, and one that is passed over must read from a later event.
class Enumerator {
public:
    Enumerator(const Program& program, bool races, Bounds bounds, Flaw flaw)
        : program_(program),
          flat_(flatten(program)),
          interpreter_(program, flat_, bounds.busy_laps),
          races_(races),
          budget_(bounds.graphs),
          flaw_(flaw) {}

    Truth run() {
        Prefix empty;
        empty.threads.resize(flat_.threads.size());
        empty.waits_from.resize(flat_.threads.size());
        start(empty, 0, 0, no_event);
        extend(empty);
        return truth_;
    }

private:
    static int add(Prefix& prefix, int thread, Event event) {
        std::vector<Event>& events = prefix.execution.events;
        if (events.size() == most_events) {
            throw Unusable{};
        }
        event.thread = thread;
        events.push_back(event);
        const int number = static_cast<int>(events.size()) - 1;
        if (thread != no_thread) {
            prefix.threads[thread].last_event = number;
            prefix.waits_from[thread] = 0;
        }
        return number;
    }

    static void fail(Thread& thread, const Violation& violation) {
        thread.state.status = Status::failed;
        thread.violation = violation;
    }

    void run_on(Prefix& prefix, int thread) const {
        try {
            interpreter_.run(prefix.threads[thread], prefix.execution);
        } catch (const Violation& violation) {
            fail(prefix.threads[thread], violation);
        }
    }

    void start(Prefix& prefix, int number, Value argument, int creation) const {
        Thread& thread = prefix.threads[number];
        if (thread.state.status != Status::unborn) {
            throw Unusable{};
        }
        thread.caller.thread = number;
        thread.state.status = Status::running;
        thread.state.registers.resize(flat_.threads[number].registers);
        thread.state.registers.front() = argument;
        add(prefix, number, {.source = creation});
        run_on(prefix, number);
    }

    /// Ends the thread's step, and goes on from there.
    void finish(Prefix& prefix, int number, Value result = 0) {
        Thread& thread = prefix.threads[number];
        if (!thread.caller.is_at_barrier) {
            if (const Register target = interpreter_.next_of(thread).target;
                target != no_register) {
                thread.state.registers[target] = result;
            }
            ++thread.state.position;
            run_on(prefix, number);
        }
        extend(prefix);
    }

    void extend(Prefix& prefix) {
        if (budget_-- == 0) {
            throw Unusable{};
        }
        bool is_complete = true;
        for (int thread = 0; thread < std::ssize(prefix.threads); ++thread) {
            if (!prefix.threads[thread].can_run()) {
                continue;
            }
            try {
                switch (step(prefix, thread)) {
                    case Readiness::always: return;
                    case Readiness::for_now: is_complete = false; break;
                    case Readiness::blocked: break;
                }
            } catch (const Violation& violation) {
                fail(prefix.threads[thread], violation);
                extend(prefix);
                return;
            }
            prefix.waits_from[thread] = static_cast<int>(prefix.execution.events.size());
        }
        if (is_complete) {
            conclude(prefix);
        }
    }

    enum class Readiness : std::uint8_t {
        always,   // no later event can give the step another way to go, so `prefix` is used up
        for_now,  // it can be taken, or wait for a later store
        blocked,
    };

    /// Explores each way to take the thread's next step.
    Readiness step(Prefix& prefix, int number) {
        Thread& thread = prefix.threads[number];
        const Statement& statement = interpreter_.next_of(thread);
        const Value value = interpreter_.value_of(thread, statement.value);
        Value result = 0;
        switch (statement.action) {
            case Action::give_back:
            case Action::exit:
                add(prefix, number, {.value = value});
                thread.state.status = Status::ended;
                extend(prefix);
                return Readiness::always;
            case Action::create:
                start(prefix, statement.link, value, add(prefix, number, {}));
                break;
            case Action::join: {
                Thread& child = prefix.threads[statement.link];
                if (child.state.status == Status::unborn || child.state.status == Status::joined) {
                    throw Unusable{};
                }
                if (child.state.status != Status::ended) {
                    return Readiness::blocked;
                }
                child.state.status = Status::joined;
                add(prefix, number, {.source = child.last_event});
                result = prefix.execution.events[child.last_event].value;
                break;
            }
            case Action::fence:
                // Neither a compiler barrier nor a relaxed fence is an event.
                if (statement.order != Order::plain && statement.order != Order::relaxed) {
                    add(prefix, number, {.kind = Kind::fence, .order = statement.order});
                }
                break;
            case Action::allocate:
                result = interpreter_.allocate(thread);
                for (int cell = 0; cell < block_length; ++cell) {
                    prefix.execution.writes.push_back(
                        add(prefix, number,
                            {.kind = Kind::write, .location = result + cell, .undefined = true}));
                }
                break;
            case Action::input:
                for (; result < value; ++result) {
                    Prefix next = prefix;
                    finish(next, number, result);
                }
                break;
            case Action::free: release(prefix, number, value, statement.tolerated); break;
            case Action::store: {
                const Location location = locate(prefix, thread);
                write(prefix, number,
                      {.kind = Kind::write,
                       .order = statement.order,
                       .location = location,
                       .value = truncate(value, interpreter_.bytes_of(location)),
                       .tolerated = statement.tolerated},
                      0, true);
                return Readiness::always;
            }
            default: return read(prefix, number);
        }
        finish(prefix, number, result);
        return Readiness::always;
    }

    void release(Prefix& prefix, int thread, Value pointer, bool tolerated) const {
        if (pointer == 0) {
            return;
        }
        if (interpreter_.initial_value(pointer) ||
            pointer != Memory::address_of(Memory::object_of(pointer), 0)) {
            throw Unusable{};
        }
        add(prefix, thread, {.kind = Kind::free, .location = pointer, .tolerated = tolerated});
    }

    /// Adds the initial store when a location is first used.
    Location locate(Prefix& prefix, const Thread& thread) const {
        const Location location = interpreter_.location_of(thread);
        if (last_write(prefix.execution, location) == no_event) {
            prefix.execution.writes.push_back(
                add(prefix, no_thread,
                    {.kind = Kind::write,
                     .location = location,
                     .value = interpreter_.initial_value(location).value()}));
        }
        return location;
    }

    bool is_consistent(const Prefix& prefix) const {
        return Axioms(prefix.execution, flaw_).hold();
    }

    /// Tries each place in coherence order. If the step `is_latest` and the write goes last, no
    /// edge leaves the step, so it closes no cycle.
    void write(const Prefix& prefix, int thread, const Event& event, Value result, bool is_latest) {
        const Execution& execution = prefix.execution;
        const int last = last_write(execution, event.location);
        for (std::size_t place = 0; place < execution.writes.size(); ++place) {
            const int before = execution.writes[place];
            if (execution.events[before].location != event.location ||
                (event.of_library && before != last)) {
                continue;
            }
            Prefix next = prefix;
            std::vector<int>& writes = next.execution.writes;
            writes.insert(writes.begin() + place + 1, add(next, thread, event));
            if ((is_latest && before == last) || is_consistent(next)) {
                finish(next, thread, result);
            }
        }
    }

    /// Changes the thread as the step does, but for its result.
    std::optional<Reaction> react(Thread& thread, Location location, Value old,
                                  bool fails_weakly) const {
        const Statement& statement = interpreter_.next_of(thread);
        const Value operand = interpreter_.value_of(thread, statement.value);
        const int bytes = interpreter_.bytes_of(location);
        switch (statement.action) {
            case Action::load: return Reaction{.order = statement.order, .result = old};
            case Action::update:
                return Reaction{statement.order,
                                truncate(apply(program_, statement.op, old, operand), bytes), old};
            case Action::compare_exchange: {
                const Value expected = std::exchange(thread.state.registers[statement.other], old);
                if (truncate(expected, bytes) == old && !fails_weakly) {
                    return Reaction{statement.order, truncate(operand, bytes), 1};
                }
                return Reaction{.order = flaw_ == Flaw::failures_have_success_order
                                             ? statement.order
                                             : statement.failure_order,
                                .failed = true};
            }
            default: return call_library(program_, statement.action, old, thread.caller);
        }
    }

    Readiness read(Prefix& prefix, int number) {
        const Thread& thread = prefix.threads[number];
        const Statement& statement = interpreter_.next_of(thread);
        const Execution& execution = prefix.execution;
        const Location location = locate(prefix, thread);
        const int last = last_write(execution, location);
        Thread probe = thread;
        const bool is_blocked = !react(probe, location, execution.events[last].value, false);
        const bool may_fail_weakly = statement.action == Action::compare_exchange &&
                                     statement.gives_up && program_.weak_failures;
        for (const int source : execution.writes) {
            const Event& store = execution.events[source];
            const int age = store.thread == no_thread ? 0 : source;
            if (store.location != location || age < prefix.waits_from[number]) {
                continue;
            }
            read_from(prefix, number, source, false);
            if (may_fail_weakly && store.value == truncate(thread.state.registers[statement.other],
                                                           interpreter_.bytes_of(location))) {
                read_from(prefix, number, source, true);
            }
        }
        if (flaw_ == Flaw::thin_air && statement.action == Action::load) {
            guess(prefix, number, location);
        }
        return is_blocked ? Readiness::blocked : Readiness::for_now;
    }

    void read_from(const Prefix& prefix, int number, int source, bool fails_weakly) {
        const Event& store = prefix.execution.events[source];
        const bool is_latest = source == last_write(prefix.execution, store.location);
        const Statement& statement = interpreter_.next_of(prefix.threads[number]);
        const bool of_library = domain_of(statement.action) != Domain::memory;
        Prefix next = prefix;
        Thread& thread = next.threads[number];
        std::optional<Reaction> reaction;
        try {
            reaction = react(thread, store.location, store.value, fails_weakly);
        } catch (const Violation&) {
            // A misuse shows on the last store too, where `read` has looked for it.
            return;
        }
        // Every write to a library word is a read-modify-write, so only the last has room for one.
        if (!reaction || (of_library && reaction->written && !is_latest)) {
            return;
        }
        Event event{.kind = Kind::read,
                    .order = reaction->order,
                    .location = store.location,
                    .value = store.value,
                    .source = source,
                    .failed = reaction->failed,
                    .fails_weakly = fails_weakly,
                    .of_library = of_library,
                    .tolerated = statement.tolerated};
        add(next, number, event);
        if (!is_latest && !is_consistent(next)) {
            return;
        }
        if (store.undefined) {
            fail(thread, {"uninitialized-read"});
            extend(next);
        } else if (reaction->written) {
            event.kind = Kind::write;
            event.value = *reaction->written;
            event.source = no_event;
            event.modifies = true;
            write(next, number, event, reaction->result, is_latest);
        } else {
            finish(next, number, reaction->result);
        }
    }

    /// A cycle of sb and rf has no order to be built in, so one load of it has to guess.
    void guess(const Prefix& prefix, int number, Location location) {
        if (prefix.guess != no_event || prefix.waits_from[number] != 0 || number == 0 ||
            Memory::object_of(location) >= std::ssize(program_.globals) ||
            program_.globals[Memory::object_of(location)].shape == Shape::pointer) {
            return;
        }
        for (Value value = 1; value <= highest_guess; ++value) {
            Prefix next = prefix;
            next.guess = add(next, number,
                             {.kind = Kind::read,
                              .order = interpreter_.next_of(prefix.threads[number]).order,
                              .location = location,
                              .value = value});
            finish(next, number, value);
        }
    }

    void conclude(Prefix& prefix) {
        if (prefix.guess == no_event) {
            judge(prefix);
            return;
        }
        Event& load = prefix.execution.events[prefix.guess];
        for (const int source : prefix.execution.writes) {
            const Event& store = prefix.execution.events[source];
            if (store.location == load.location && store.value == load.value) {
                load.source = source;
                judge(prefix);
            }
        }
    }

    void judge(const Prefix& prefix) {
        const Axioms axioms(prefix.execution, flaw_);
        if (!axioms.hold()) {
            return;
        }
        ++truth_.states;
        judge_memory(prefix.execution, axioms, races_, truth_);
        judge_threads(prefix.execution, prefix.threads, interpreter_, flaw_, truth_);
        if (const ThreadState& main = prefix.threads.front().state; main.status == Status::ended) {
            Outcome outcome;
            for (const Register observed : flat_.observed) {
                outcome.push_back(main.registers[observed]);
            }
            truth_.outcomes.insert(std::move(outcome));
        }
    }

    const Program& program_;
    const FlatCode flat_;
    const Interpreter interpreter_;
    bool races_;
    std::size_t budget_;
    Flaw flaw_;
    Truth truth_;
};

}  // namespace

std::optional<Truth> enumerate(const Program& program, bool races, Bounds bounds, Flaw flaw) {
    try {
        return Enumerator(program, races, bounds, flaw).run();
    } catch (const Unusable&) {
        return std::nullopt;
    }
}

}  // namespace plait::differential::rc11
