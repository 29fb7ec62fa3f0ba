#include "tests/differential/machine.hpp"

#include <algorithm>
#include <stdexcept>

#include "tests/differential/back_offs.hpp"
#include "tests/differential/evaluation.hpp"

namespace plait::differential {
namespace {

constexpr int longest_private_run = 2000;
/// In each thread, as plait documents.
constexpr int most_spurious_wakeups = 2;

bool tries_lock(Action action) {
    return action == Action::try_lock || action == Action::try_read_lock ||
           action == Action::try_write_lock || action == Action::try_spin_lock;
}

std::vector<int> threads_in(const State& state, Status status) {
    std::vector<int> found;
    for (int thread = 0; thread < std::ssize(state.threads); ++thread) {
        if (state.threads[thread].status == status) {
            found.push_back(thread);
        }
    }
    return found;
}

bool rwlock_is_free(const State& state) {
    return state.writer == nobody &&
           std::ranges::all_of(state.threads, [](auto& thread) { return thread.read_locks == 0; });
}

/// Whether x86-64 glibc gets to a locked instruction. Some calls look first, and return if there is
/// nothing to do.
bool is_fence(const State& state, int thread, const Statement& statement) {
    const bool timed = statement.gives_up;
    switch (statement.action) {
        case Action::input:
        case Action::load:
        case Action::free:
        case Action::end_scope:
        case Action::spin_unlock: return false;
        case Action::store:
        case Action::fence: return statement.order == Order::seq_cst;
        case Action::signal:
        case Action::broadcast: return !threads_in(state, Status::sleeping).empty();
        case Action::try_take: return timed || state.permits > 0;
        case Action::try_read_lock: return timed ? state.writer != thread : state.writer == nobody;
        case Action::try_write_lock: return timed ? state.writer != thread : rwlock_is_free(state);
        case Action::once: return state.once != Once::done;
        default: return true;
    }
}

}  // namespace

Machine::Machine(const Program& program, Model model, RaceRule rule, Truth& truth)
    : program_(program),
      flat_(flatten(program)),
      rule_(rule),
      memory_(program, flat_, model, rule),
      truth_(truth),
      sections_hold_up_(program.has_sections && model == Model::sc),
      locking_changes_(program.waits_busily) {
    for (const FlatThread& thread : flat_.threads) {
        locking_changes_ |= std::ranges::any_of(thread.code, tries_lock, &Statement::action);
    }
}

State Machine::initial() {
    State state;
    state.threads.resize(flat_.threads.size());
    state.owners.fill(nobody);
    state.permits = program_.semaphore_start;
    memory_.initialise(state);
    start(state, 0, 0);
    return state;
}

const Statement& Machine::next_of(const State& state, int thread) const {
    return flat_.threads[thread].code[state.threads[thread].position];
}

int Machine::mutex_of(const ThreadState& thread, const Statement& statement) const {
    const Value mutex = evaluate(program_, thread, statement.value);
    if (mutex >= mutex_count) {
        throw Unusable{};
    }
    return static_cast<int>(mutex);
}

/// The others go on, as they could if this thread were merely slow.
void Machine::stop(ThreadState& thread, const Violation& violation) {
    truth_.violations.insert(violation.kind);
    if (violation.alias != nullptr) {
        truth_.arguable.insert(violation.alias);
    }
    thread.status = Status::failed;
}

void Machine::start(State& state, int thread, Value argument) {
    ThreadState& self = state.threads[thread];
    if (self.status != Status::unborn) {
        throw Unusable{};
    }
    self.status = Status::running;
    self.registers.resize(flat_.threads[thread].registers);
    self.registers.front() = argument;
    run_private(state, thread);
}

void Machine::run_private(State& state, int thread) {
    ThreadState& self = state.threads[thread];
    for (int length = 0; self.status == Status::running &&
                         domain_of(next_of(state, thread).action) == Domain::registers;
         ++length) {
        if (length == longest_private_run) {
            throw Unusable{};
        }
        try {
            run_one_private(state, thread, next_of(state, thread));
        } catch (const Violation& violation) {
            stop(self, violation);
        }
    }
}

void Machine::run_one_private(State& state, int thread, const Statement& statement) {
    ThreadState& self = state.threads[thread];
    const Value value = evaluate(program_, self, statement.value);
    effects_.changes |= flat_.threads[thread].carries[self.position];
    effects_.grows |= statement.value.op == Operator::tally;
    ++self.position;
    switch (statement.action) {
        case Action::assign: self.registers[statement.target] = value; break;
        case Action::jump_unless:
            self.position = value != 0 ? self.position : statement.link;
            break;
        case Action::assume: self.status = value != 0 ? self.status : Status::assumed_away; break;
        case Action::back_off: {
            const IdleState memory = back_offs()[statement.link].memory;
            effects_.changes |= memory != IdleState::none;
            effects_.counts_idly |= memory >= IdleState::grows_in_memory;
            effects_.shares_count |= memory == IdleState::grows_in_shared_memory;
            break;
        }
        case Action::require:
            if (value == 0) {
                throw Violation{"assertion"};
            }
            break;
        case Action::allocate:
        case Action::scope: {
            self.registers[statement.target] = 0;
            const auto [pointer, leaks] = memory_.allocate(
                state, thread, statement.action == Action::scope ? Life::local : Life::heap);
            self.registers[statement.target] = pointer;
            effects_.grows |= leaks;
            break;
        }
        case Action::give_back:
            self.status = Status::ended;
            self.registers = {value};
            self.fenced = self.pending = 0;
            break;
        default: throw std::logic_error("not a private action of flat code");
    }
}

void Machine::finish_step(State& state, int thread, Value result) {
    ThreadState& self = state.threads[thread];
    if (const Register target = next_of(state, thread).target; target != no_register) {
        self.registers[target] = result;
    }
    self.status = Status::running;
    ++self.position;
    run_private(state, thread);
}

/// Whether the next step leaves the recursive mutex with its owner. Such a call is no fence.
bool Machine::only_counts_relocks(const State& state, int thread) const {
    const Statement& statement = next_of(state, thread);
    if (!program_.recursive || domain_of(statement.action) != Domain::mutex ||
        mutex_of(state.threads[thread], statement) != last_mutex) {
        return false;
    }
    const bool holds = state.owners[last_mutex] == thread;
    return statement.action == Action::unlock ? !holds || state.relocks > 0 : holds;
}

bool Machine::can_step(const State& state, int thread) const {
    const ThreadState& self = state.threads[thread];
    if (self.status != Status::running) {
        return self.status == Status::sleeping && next_of(state, thread).gives_up;
    }
    if (only_counts_relocks(state, thread)) {
        return true;
    }
    const Statement& statement = next_of(state, thread);
    if (!self.buffer.empty() && is_fence(state, thread, statement)) {
        return false;
    }
    if (sections_hold_up_ && domain_of(statement.action) == Domain::memory &&
        state.owners[0] != nobody && state.owners[0] != thread) {
        return false;
    }
    switch (statement.action) {
        case Action::store:
        case Action::spin_unlock: return !memory_.is_full(self);
        case Action::lock: return state.owners[mutex_of(self, statement)] == nobody;
        case Action::read_lock: return state.writer == nobody;
        case Action::write_lock: return rwlock_is_free(state);
        case Action::take: return state.permits > 0;
        case Action::spin_lock: return !state.spinlock_taken;
        case Action::once: return state.once != Once::running;
        case Action::join: {
            const ThreadState& child = state.threads[statement.link];
            if (child.status == Status::unborn || child.status == Status::joined) {
                throw Unusable{};
            }
            return child.status == Status::ended && child.buffer.empty();
        }
        default: return true;
    }
}

/// An input's value, which sleeper wakes, which thread is the serial one, or whether a call fails
/// for no reason.
int Machine::alternatives(const State& state, int thread) const {
    const ThreadState& self = state.threads[thread];
    const Statement& statement = next_of(state, thread);
    const auto count_in = [&](Status status) {
        return static_cast<int>(std::ranges::count(state.threads, status, &ThreadState::status));
    };
    switch (statement.action) {
        case Action::input: return static_cast<int>(statement.value.value) + 1;
        case Action::signal: return std::max(1, count_in(Status::sleeping));
        case Action::barrier:
            return count_in(Status::at_barrier) + 1 == program_.barrier_count
                       ? program_.barrier_count
                       : 1;
        case Action::compare_exchange: return statement.gives_up && program_.weak_failures ? 2 : 1;
        case Action::wait:
            return program_.spurious_wakeups && self.status == Status::running &&
                           self.spurious_wakeups < most_spurious_wakeups
                       ? 2
                       : 1;
        default: return 1;
    }
}

Value Machine::access(State& state, int thread, const Statement& statement, bool fails) {
    ThreadState& self = state.threads[thread];
    const Lvalue& lvalue = statement.lvalue;
    const Value operand = evaluate(program_, self, statement.value);
    const Value pointer = lvalue.pointer == no_register ? Memory::address_of(lvalue.global, 0)
                                                        : self.registers[lvalue.pointer];
    const Access where =
        memory_.locate(state, pointer, evaluate(program_, self, lvalue.index), lvalue.span);
    const int bytes = memory_.bytes_of(where);
    effects_.grows |= lvalue.pointer == no_register &&
                      program_.globals[lvalue.global].shape == Shape::pointer &&
                      memory_.is_allocated(operand);
    if (statement.action == Action::store) {
        memory_.store(state, thread, where, truncate(operand, bytes), statement.order);
        effects_.grows |= memory_.is_full(self);
        // Even a store of the same value may land after another thread's.
        effects_.changes |= program_.waits_busily && !self.buffer.empty();
        return 0;
    }
    if (statement.action == Action::compare_exchange) {
        Value& expected = self.registers[statement.other];
        const bool matches =
            memory_.peek(state, thread, where) == truncate(expected, bytes) && !fails;
        expected =
            memory_.load(state, thread, where, matches ? statement.order : statement.failure_order);
        if (matches) {
            memory_.modify(state, thread, where, operand, statement.order);
        }
        return matches;
    }
    const Value old = memory_.load(state, thread, where, statement.order);
    if (statement.action == Action::update) {
        memory_.modify(state, thread, where, apply(program_, statement.op, old, operand),
                       statement.order);
    }
    return old;
}

/// Returns whether it succeeded.
Value Machine::use_lock(State& state, int thread, const Statement& statement) const {
    ThreadState& self = state.threads[thread];
    const int mutex = mutex_of(self, statement);
    switch (statement.action) {
        case Action::lock:
        case Action::try_lock:
            if (state.owners[mutex] != nobody) {
                return 0;
            }
            state.owners[mutex] = thread;
            self.clock |= std::exchange(state.mutex_clocks[mutex], 0);
            return 1;
        case Action::unlock:
        case Action::wait:
            if (state.owners[mutex] != thread) {
                throw Violation{"lock-misuse"};
            }
            state.owners[mutex] = nobody;
            state.mutex_clocks[mutex] = self.clock;
            return 1;
        case Action::read_lock:
        case Action::try_read_lock:
            if (state.writer != nobody) {
                return 0;
            }
            ++self.read_locks;
            self.clock |= state.writer_clock;
            self.clock |= rule_ == RaceRule::fewest_races ? state.reader_clock : 0;
            return 1;
        case Action::write_lock:
        case Action::try_write_lock:
            if (!rwlock_is_free(state)) {
                return 0;
            }
            state.writer = thread;
            self.clock |= state.writer_clock | state.reader_clock;
            return 1;
        case Action::unlock_rwlock:
            if (state.writer == thread) {
                state.writer = nobody;
                state.writer_clock |= self.clock;
            } else if (self.read_locks > 0) {
                --self.read_locks;
                state.reader_clock |= self.clock;
            } else {
                throw Violation{"lock-misuse"};
            }
            return 1;
        default: throw std::logic_error("not an action on a lock");
    }
}

/// Returns whether it succeeded.
Value Machine::use_spinlock(State& state, int thread, Action action) const {
    ThreadState& self = state.threads[thread];
    if (action == Action::spin_unlock) {
        if (!std::exchange(self.holds_spinlock, false)) {
            throw Violation{"lock-misuse"};
        }
        memory_.release_spinlock(state, thread);
        return 1;
    }
    if (state.spinlock_taken) {
        return 0;
    }
    state.spinlock_taken = self.holds_spinlock = true;
    self.clock |= std::exchange(state.spinlock_clock, 0);
    return 1;
}

void Machine::arrive(State& state, int thread, int serial) {
    state.threads[thread].status = Status::at_barrier;
    const std::vector<int> round = threads_in(state, Status::at_barrier);
    if (std::ssize(round) < program_.barrier_count) {
        return;
    }
    Clock all = 0;
    for (const int member : round) {
        all |= state.threads[member].clock;
    }
    for (const int member : round) {
        state.threads[member].clock = all;
        finish_step(state, member, member == round[serial]);
    }
}

/// Returns whether it had an effect, other than on memory.
bool Machine::step(State& state, int thread, int alternative) {
    ThreadState& self = state.threads[thread];
    const Statement& statement = next_of(state, thread);
    Value result = 0;
    bool has_effect = true;
    if (only_counts_relocks(state, thread)) {
        if (state.owners[last_mutex] == thread) {
            state.relocks += statement.action == Action::unlock ? -1 : 1;
        }
        finish_step(state, thread, 1);
        return true;
    }
    memory_.tolerate(statement.tolerated);
    switch (statement.action) {
        case Action::input: result = alternative; break;
        case Action::load:
        case Action::store:
        case Action::update:
        case Action::compare_exchange:
            effects_.fails_weakly = alternative == 1;
            result = access(state, thread, statement, alternative == 1);
            has_effect = false;
            break;
        case Action::fence:
            Memory::fence(self, statement.order);
            has_effect = false;
            break;
        case Action::free:
        case Action::end_scope:
            memory_.release(state, thread, evaluate(program_, self, statement.value),
                            statement.action == Action::free ? Life::heap : Life::local);
            break;
        case Action::spin_lock:
        case Action::try_spin_lock:
        case Action::spin_unlock:
            result = use_spinlock(state, thread, statement.action);
            has_effect = result != 0 && locking_changes_;
            break;
        case Action::once:
            result = has_effect = state.once == Once::fresh;
            state.once = has_effect ? Once::running : state.once;
            self.clock |= state.once_clock;
            break;
        case Action::end_once:
            state.once = Once::done;
            state.once_clock = self.clock;
            break;
        case Action::post:
            ++state.permits;
            state.semaphore_clock |= self.clock;
            break;
        case Action::take:
        case Action::try_take:
            result = has_effect = state.permits > 0;
            state.permits -= has_effect ? 1 : 0;
            self.clock |= has_effect ? state.semaphore_clock : 0;
            break;
        case Action::wait:
            // The step of a sleeper is its time-out.
            if (self.status == Status::sleeping) {
                break;
            }
            use_lock(state, thread, statement);
            if (alternative == 0) {
                self.status = Status::sleeping;
                return true;
            }
            ++self.spurious_wakeups;
            result = 1;
            break;
        case Action::signal:
        case Action::broadcast:
            for (int nth = 0; const int sleeper : threads_in(state, Status::sleeping)) {
                if (nth++ == alternative || statement.action == Action::broadcast) {
                    finish_step(state, sleeper, 1);
                }
            }
            break;
        case Action::barrier: arrive(state, thread, alternative); return true;
        case Action::create:
            state.threads[statement.link].clock = self.clock;
            start(state, statement.link, evaluate(program_, self, statement.value));
            break;
        case Action::join: {
            ThreadState& child = state.threads[statement.link];
            child.status = Status::joined;
            self.clock |= std::exchange(child.clock, 0);
            result = std::exchange(child.registers.front(), 0);
            break;
        }
        default:
            result = use_lock(state, thread, statement);
            // plait documents that polling under a rwlock is no mere wait.
            has_effect =
                result != 0 && (locking_changes_ || domain_of(statement.action) == Domain::rwlock);
    }
    finish_step(state, thread, result);
    return has_effect;
}

void Machine::for_each_successor(const State& state,
                                 const std::function<void(State&, int, Effects)>& visit) {
    effects_ = {};
    const auto offer = [&](int thread, bool has_effect) {
        effects_.changes |= has_effect || !std::ranges::equal(state.cells, next_.cells, {},
                                                              &Cell::value, &Cell::value);
        visit(next_, thread, std::exchange(effects_, {}));
    };
    for (int thread = 0; thread < std::ssize(state.threads); ++thread) {
        if (!state.threads[thread].buffer.empty()) {
            next_ = state;
            memory_.commit(next_, thread);
            offer(thread, false);
        }
        if (!can_step(state, thread)) {
            continue;
        }
        if (next_of(state, thread).action == Action::exit) {
            Outcome outcome;
            for (const Register observed : flat_.observed) {
                outcome.push_back(state.threads[thread].registers[observed]);
            }
            truth_.outcomes.insert(std::move(outcome));
            continue;
        }
        for (int alternative = alternatives(state, thread); alternative-- > 0;) {
            next_ = state;
            bool has_effect = false;
            try {
                has_effect = step(next_, thread, alternative);
            } catch (const Violation& violation) {
                stop(next_.threads[thread], violation);
            }
            offer(thread, has_effect);
        }
    }
}

Fate Machine::fate_of(const State& state) const {
    const auto anyone_is = [&](Status status) {
        return std::ranges::count(state.threads, status, &ThreadState::status) != 0;
    };
    if (anyone_is(Status::failed) ||
        (state.threads[0].status == Status::running && next_of(state, 0).action == Action::exit)) {
        return Fate::ends;
    }
    return anyone_is(Status::assumed_away) ? Fate::assumed_away : Fate::open;
}

void Machine::note_arguable_kinds(const State& state) {
    if (!threads_in(state, Status::at_barrier).empty()) {
        truth_.arguable.insert("barrier-misuse");
    }
    for (const int thread : threads_in(state, Status::running)) {
        const Statement& statement = next_of(state, thread);
        const ThreadState& self = state.threads[thread];
        if ((statement.action == Action::lock &&
             state.owners[mutex_of(self, statement)] == thread) ||
            (statement.action == Action::spin_lock && self.holds_spinlock)) {
            truth_.arguable.insert("lock-misuse");
        }
    }
}

}  // namespace plait::differential
