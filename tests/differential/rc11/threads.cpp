#include "tests/differential/rc11/threads.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "tests/differential/evaluation.hpp"

namespace plait::differential::rc11 {
namespace {

constexpr int longest_run_without_event = 2000;
constexpr int most_blocks = 4;
/// The library's words are the elements of objects from this one on, an object for each Domain.
constexpr int first_library_object = 1000;

Location word_of(Domain domain, Value index) {
    return Memory::address_of(first_library_object + static_cast<int>(domain), index);
}

bool is_jump(const Statement& statement) {
    return statement.action == Action::jump_unless;
}

}  // namespace

Interpreter::Interpreter(const Program& program, const FlatCode& flat, int most_busy_laps)
    : program_(program), flat_(flat), most_busy_laps_(most_busy_laps) {
    for (const FlatThread& thread : flat.threads) {
        std::vector<bool>& tops = is_loop_top_.emplace_back(thread.code.size());
        for (int position = 0; const Statement& statement : thread.code) {
            const Action action = statement.action;
            if (statement.lvalue.span != 1 || action == Action::scope ||
                domain_of(action) == Domain::condition ||
                (domain_of(action) == Domain::mutex && program.recursive) ||
                (action == Action::barrier && statement.target != no_register)) {
                throw Unusable{};
            }
            tries_locks_ |= action == Action::try_lock;
            if (is_jump(statement) && statement.link <= position) {
                tops[statement.link] = true;
                // One lap does not tell whether other inputs would end the wait.
                const auto lap = std::span(thread.code).first(position).subspan(statement.link);
                if (!lap.empty() && is_jump(lap.back()) &&
                    std::ranges::count(lap, Action::input, &Statement::action) != 0) {
                    throw Unusable{};
                }
            }
            ++position;
        }
    }
}

const Statement& Interpreter::next_of(const Thread& thread) const {
    return flat_.threads[thread.caller.thread].code[thread.state.position];
}

Value Interpreter::value_of(const Thread& thread, const Expression& expression) const {
    return evaluate(program_, thread.state, expression);
}

Location Interpreter::location_of(const Thread& thread) const {
    const Statement& statement = next_of(thread);
    if (const Domain domain = domain_of(statement.action); domain != Domain::memory) {
        const Value which = domain == Domain::mutex ? value_of(thread, statement.value) : 0;
        if (which >= mutex_count) {
            throw Unusable{};
        }
        return word_of(domain, which);
    }
    const Lvalue& lvalue = statement.lvalue;
    const Value pointer = lvalue.pointer == no_register ? Memory::address_of(lvalue.global, 0)
                                                        : thread.state.registers[lvalue.pointer];
    if (pointer == 0) {
        throw Violation{"invalid-access"};
    }
    const int object = Memory::object_of(pointer);
    const int length =
        object < std::ssize(program_.globals) ? program_.globals[object].length : block_length;
    const Value index = value_of(thread, lvalue.index);
    // Far beyond an object, C's address may lie in another one.
    if (index > static_cast<Value>(length) + 2) {
        throw Unusable{};
    }
    if (pointer + index >= Memory::address_of(object, length)) {
        throw Violation{"invalid-access", "use-after-free"};
    }
    return pointer + index;
}

std::optional<Value> Interpreter::initial_value(Location location) const {
    const int object = Memory::object_of(location);
    if (object >= first_library_object) {
        return location == word_of(Domain::semaphore, 0) ? program_.semaphore_start : 0;
    }
    if (object < std::ssize(program_.globals)) {
        return program_.globals[object].initial;
    }
    return std::nullopt;
}

int Interpreter::bytes_of(Location location) const {
    const int object = Memory::object_of(location);
    return object < std::ssize(program_.globals) ? program_.globals[object].bytes : pointee_bytes;
}

Value Interpreter::allocate(Thread& thread) const {
    if (thread.state.allocations == most_blocks) {
        throw Unusable{};
    }
    const int first =
        static_cast<int>(program_.globals.size()) + most_blocks * thread.caller.thread;
    return Memory::address_of(first + thread.state.allocations++, 0);
}

void Interpreter::run(Thread& thread, const Execution& execution) const {
    for (int length = 0; thread.can_run(); ++length) {
        const int position = thread.state.position;
        if (is_loop_top_[thread.caller.thread][position]) {
            note_lap(thread, execution, no_event);
        }
        const Action action = next_of(thread).action;
        if (domain_of(action) != Domain::registers || action == Action::allocate ||
            action == Action::give_back) {
            return;
        }
        if (length == longest_run_without_event) {
            throw Unusable{};
        }
        run_statement(thread, execution);
    }
}

void Interpreter::run_statement(Thread& thread, const Execution& execution) const {
    ThreadState& state = thread.state;
    const Statement& statement = next_of(thread);
    const Value value = value_of(thread, statement.value);
    const int position = state.position++;
    if (statement.action == Action::assign) {
        state.registers[statement.target] = value;
    } else if (value != 0 || statement.action == Action::back_off) {
        return;
    } else if (statement.action == Action::require) {
        throw Violation{"assertion"};
    } else if (statement.action == Action::assume) {
        state.status = Status::assumed_away;
    } else {
        state.position = statement.link;
        if (statement.link <= position) {
            note_lap(thread, execution, position);
        }
    }
}

/// Taking such a lap out of a consistent execution leaves one, with the same values and no more
/// happens-before. So only its own races and livelocks need the lap, and the thread can stop after
/// it. If the loop branches, the lap may have a race that the last one has not, with an access that
/// needs the thread to go on. A race needs at most one such lap of each thread.
void Interpreter::note_lap(Thread& thread, const Execution& execution, int jump) const {
    const FlatThread& code = flat_.threads[thread.caller.thread];
    LapStart now{thread.state.position, static_cast<int>(execution.events.size())};
    for (const Register live : code.live[now.position]) {
        now.live_values.push_back(thread.state.registers[live]);
    }
    const auto before = std::ranges::find(thread.laps, now.position, &LapStart::position);
    if (before == thread.laps.end()) {
        thread.laps.push_back(std::move(now));
        return;
    }
    if (jump != no_event && before->live_values == now.live_values &&
        changes_nothing(thread, execution, before->first_event)) {
        const bool branches =
            std::count_if(&code.code[now.position], &code.code[jump], is_jump) > 1;
        if (!branches || !std::exchange(thread.has_spare_lap, false)) {
            thread.spins_from = before->first_event;
        }
    } else if (jump != no_event && is_jump(code.code[jump - 1]) &&
               ++thread.busy_laps > most_busy_laps_) {
        // A loop that counts has its increment before the jump, and is never cut.
        thread.state.status = Status::assumed_away;
    }
    *before = std::move(now);
}

/// Its writes put back what they read, or take a mutex that nobody tries and give it back.
bool Interpreter::changes_nothing(const Thread& thread, const Execution& execution,
                                  int first_event) const {
    std::map<Location, int> held;
    for (int number = first_event; number < std::ssize(execution.events); ++number) {
        const Event& event = execution.events[number];
        if (event.thread != thread.caller.thread || event.kind == Kind::read ||
            event.kind == Kind::fence) {
            continue;
        }
        const bool is_mutex =
            Memory::object_of(event.location) == Memory::object_of(word_of(Domain::mutex, 0));
        if (is_mutex && !tries_locks_) {
            held[event.location] += event.value == 0 ? -1 : 1;
            if (held[event.location] < 0) {
                return false;
            }
        } else if (!event.modifies || event.value != execution.events[number - 1].value) {
            return false;
        }
    }
    return std::ranges::all_of(held, [](const auto& mutex) { return mutex.second == 0; });
}

}  // namespace plait::differential::rc11
