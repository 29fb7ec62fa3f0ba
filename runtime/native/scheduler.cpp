#include "runtime/native/scheduler.hpp"

#include <algorithm>
#include <boost/context/protected_fixedsize_stack.hpp>

#include "runtime/native/ending.hpp"
#include "runtime/native/machine.hpp"
#include "runtime/native/store_buffer.hpp"

namespace plait::runtime {

void Scheduler::run(std::function<void()> body) {
    start_thread(0, std::move(body));
    for (successor_ = find(0); successor_ != nullptr;) {
        resume(*successor_);
    }
    run_over_ = true;
}

void Scheduler::steer(RunRequest& request) {
    turns_ = std::move(request.schedule.turns);
    choices_ = std::move(request.schedule.choices);
    const Settings& settings = request.schedule.settings;
    // Violations that a run goes past are counted, so then the laps matter too.
    ends_with_guide_ =
        settings.is_trapped && settings.ends_at_violation == 0 && !request.waypoints.empty();
    guide_ = Guide(std::move(request.waypoints));
    chooser_ = Chooser(request);
    chooser_.add({0, false});
    if (machine->buffers_stores()) {
        chooser_.add({0, true});
    }
}

void Scheduler::start_thread(ThreadId id, std::function<void()> body) {
    threads_.resize(std::max<std::size_t>(threads_.size(), id + 1));
    threads_[id] = std::make_unique<Thread>();
    Thread& thread = *threads_[id];
    thread.id = id;
    thread.frames.push_back({.kind = ContextKind::thread, .index = id});
    const std::size_t stack = id == 0 ? limits::main_stack_bytes : limits::stack_bytes;
    thread.fiber = {std::allocator_arg, boost::context::protected_fixedsize_stack(stack),
                    [this, body = std::move(body)](boost::context::fiber&& dispatcher) {
                        dispatcher_ = std::move(dispatcher);
                        body();
                        return std::move(dispatcher_);
                    }};
    if (machine->buffers_stores()) {
        chooser_.add({id, true});
    }
    chooser_.add({id, false});
}

bool Scheduler::await_turn(NextStep step) {
    Thread& thread = current();
    if (!machine->tracing && (!step.can_go || step.can_go())) {
        return true;
    }
    thread.next = std::move(step);
    successor_ = pick_thread();
    if (successor_ != &thread) {
        suspend();
    }
    return !run_over_;
}

void Scheduler::leave(ThreadState state) {
    Thread& thread = current();
    thread.state = state;
    if (!run_over_) {
        chooser_.remove({thread.id, false});
        if (thread.buffer.empty()) {
            chooser_.remove({thread.id, true});
        }
        successor_ = pick_thread();
    }
    suspend();
    __builtin_trap();
}

void Scheduler::wake_stuck_threads() {
    for (const auto& thread : threads_) {
        if (thread && is_running(thread->state)) {
            resume(*thread);
        }
    }
}

std::uint32_t Scheduler::choose(std::uint32_t count, std::optional<std::uint32_t> wanted) {
    std::uint32_t choice = 0;
    if (next_choice_ < choices_.size()) {
        // It may have been saved for another version of the program; the outline judges the run.
        choice = choices_[next_choice_++] % count;
    } else {
        choice = wanted ? *wanted : chooser_.choose(count);
    }
    if (choice >= count) {
        diverge(current(), "a predicted choice is not one of those on offer");
    }
    if (is_saved()) {
        machine->recorder.append(machine->recorder.area().choices, choice);
    }
    return choice;
}

bool Scheduler::can_move(Actor actor) {
    const Thread* thread = find(actor.thread);
    if (thread == nullptr) {
        return false;
    }
    if (actor.buffer) {
        return !thread->buffer.empty();
    }
    return is_running(thread->state) && !(thread->next.drains_buffer && !thread->buffer.empty()) &&
           (!thread->next.can_go || thread->next.can_go());
}

bool Scheduler::wants_to_move(Actor actor) {
    if (!can_move(actor)) {
        return false;
    }
    const NextStep& next = find(actor.thread)->next;
    return actor.buffer || (!(next.yields_to_sections && machine->in_section != nullptr) &&
                            (!next.is_worthwhile || next.is_worthwhile()));
}

bool Scheduler::has_active_mover() {
    return std::ranges::any_of(threads_, [this](const auto& thread) {
        return thread && (can_move({thread->id, true}) || (thread->state == ThreadState::active &&
                                                           wants_to_move({thread->id, false})));
    });
}

std::optional<Actor> Scheduler::follow_turns() {
    for (; next_turn_ < turns_.size(); ++next_turn_) {
        if (Turn& turn = turns_[next_turn_]; turn.steps > 0) {
            --turn.steps;
            if (!can_move(turn.actor)) {
                Thread* thread = find(turn.actor.thread);
                diverge(thread != nullptr ? *thread : current(),
                        thread != nullptr ? "the thread whose turn it is cannot move"
                                          : "the thread whose turn it is has not been created");
            }
            return turn.actor;
        }
    }
    return std::nullopt;
}

std::optional<Actor> Scheduler::follow_waypoints(const Waypoint& waypoint) {
    Thread* thread = find(waypoint.actor.thread);
    if (thread == nullptr) {
        diverge(current(), "a thread that the model predicted has not been created");
    }
    // Waypoints leave out the steps and commits whose order does not matter; take those on the way.
    const bool issued = waypoint.actor.buffer &&
                        std::ranges::any_of(thread->buffer, [&](const BufferedStore& store) {
                            return store.point == waypoint.point;
                        });
    const Actor actor{thread->id,
                      issued || (thread->next.drains_buffer && !thread->buffer.empty())};
    if (can_move(actor)) {
        return actor;
    }
    // The last waypoint may be an operation that the model knows nothing about, and that blocks.
    if (!guide_.at_last()) {
        diverge(*thread, "the thread cannot take the step that the model predicted");
    }
    guide_.abandon();
    return std::nullopt;
}

Thread* Scheduler::pick_thread() {
    if (!machine->tracing) {
        return nullptr;
    }
    while (true) {
        std::optional<Actor> actor = follow_turns();
        if (const Waypoint* waypoint = guide_.current()) {
            actor = follow_waypoints(*waypoint);
        }
        TraceEvent& before_trap = machine->recorder.area().outcome.events_before_trap;
        if (!actor && before_trap == 0 && machine->settings.is_trapped) {
            before_trap = machine->recorder.last_event() + 1;
        }
        if (!actor) {
            actor = chooser_.pick([this](Actor candidate) { return wants_to_move(candidate); });
        }
        if (!actor) {
            return nullptr;
        }
        if (is_saved()) {
            machine->recorder.add_step(*actor);
        }
        Thread& thread = *threads_[actor->thread];
        if (!actor->buffer) {
            return &thread;
        }
        commit_oldest_store(thread);
    }
}

void Scheduler::resume(Thread& thread) {
    current_ = &thread;
    __plait_branches = thread.branches;
    thread.fiber = std::move(thread.fiber).resume();
}

void Scheduler::suspend() {
    current().branches = __plait_branches;
    boost::context::fiber dispatcher = std::move(dispatcher_).resume();
    dispatcher_ = std::move(dispatcher);
}

}  // namespace plait::runtime
