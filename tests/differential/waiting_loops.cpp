#include "tests/differential/waiting_loops.hpp"

#include "tests/differential/lap_work.hpp"

namespace plait::differential {
namespace {

/// What a loop tries until it succeeds.
struct Attempt {
    /// Sets `done`.
    Block trial;
    Register done;
    /// After a failure, and then before the next trial.
    Block undo = {};
    Block redo = {};
    /// Waits until it succeeds, for when a budget has run out. May be empty.
    Block blocking = {};
};

/// Keeps a section apart from others.
struct Guard {
    Block enter = {};
    Block leave = {};
    /// Tells another thread whether somebody is inside.
    Block probe = {};

    Block around(const Block& body) const { return enter + body + leave; }
};

enum class Locking : std::uint8_t {
    exchange,
    add_and_subtract,
    announce_and_swap,
    two_flags,
    two_mutexes,
    one_mutex,
};

class Waiting {
public:
    Waiting(Vocabulary& words, int threads)
        : words_(words),
          dice_(words.dice),
          waiters_(threads > 2 && dice_.chance(70) ? 2 : 1),
          data_(words.add_data()) {
        words.program.waits_busily = true;
    }

    std::vector<Block> some() {
        std::vector<Feature> shapes;
        for (const Feature shape :
             {Feature::polls, Feature::undoes, Feature::sleeps, Feature::workers}) {
            if (words_.has(shape)) {
                shapes.push_back(shape);
            }
        }
        const bool any = shapes.empty();
        switch (any ? dice_.pick({Feature::polls, Feature::undoes}) : dice_.pick(shapes)) {
            case Feature::polls: return polling(any && dice_.chance(60));
            case Feature::undoes: return contending();
            case Feature::sleeps: return sleeping();
            default: return working();
        }
    }

private:
    static Statement stop_if(Expression condition) {
        return when(std::move(condition), {act(Action::leave_loop)});
    }

    Order unless_slip(Order order) { return words_.slips() ? Order::relaxed : order; }

    /// Which a slip leaves out on some paths.
    Block dutifully(const Block& block) {
        if (!words_.slips()) {
            return block;
        }
        const Statement look = words_.some_load(words_.shared_lvalue());
        return {look, when(words_.condition(), block)};
    }

    /// Adds a limit to the failures. Returns whether the loop may then end without success.
    bool add_budget(const Attempt& attempt, LapWork& work) {
        const Register spent = words_.scratch();
        const Value limit = dice_.between(1, highest_tally);
        Block spend{assign(spent, binary(Operator::add, read(spent), constant(1)))};
        Block last = attempt.redo + Block{act(Action::leave_loop)};
        bool gives_up = false;
        if (!attempt.blocking.empty() && dice_.chance(60)) {
            last = attempt.redo + attempt.blocking +
                   Block{assign(attempt.done, constant(1)), act(Action::leave_loop)};
        } else if (dice_.chance(65)) {
            gives_up = true;
        } else {
            last = {act(Action::lock, constant(last_mutex)),
                    act(Action::unlock, constant(last_mutex))};
            if (dice_.chance(70)) {
                last.push_back(assign(spent, constant(0)));
            } else {
                spend = {count_up(spent)};
            }
        }
        work.before.push_back(assign(spent, constant(0)));
        work.between = work.between + spend + Block{when(reached(spent, limit), last)};
        return gives_up;
    }

    /// Tries until it succeeds, and then runs `success`.
    Block retry(const Attempt& attempt, const Block& success) {
        // Work in every loop would make too many states.
        LapWork work = loops_++ == 0 || dice_.chance(25) ? some_lap_work(words_) : LapWork{};
        elsewhere_ = elsewhere_ + work.elsewhere;
        const bool gives_up =
            words_.has(Feature::budgets) && dice_.chance(75) && add_budget(attempt, work);
        const Block again = attempt.undo + work.between + attempt.redo;
        const Expression failed = is_zero(attempt.done);
        Block loop;
        if (work.ahead.empty() && dice_.chance(25)) {
            loop = attempt.trial + Block{when(failed, {repeat(again + attempt.trial, failed)})};
        } else if (dice_.chance(35)) {
            loop = {assign(attempt.done, constant(0)),
                    repeat(work.ahead + attempt.trial + Block{when(failed, again)}, failed)};
        } else {
            loop = {repeat(work.ahead + attempt.trial + Block{stop_if(read(attempt.done))} + again,
                           constant(1))};
        }
        const bool checks = gives_up && !words_.slips();
        return work.before + loop + work.after +
               (checks ? Block{when(read(attempt.done), success)} : success);
    }

    /// Identical now and then.
    template <class Make>
    std::vector<Block> make_waiters(const Make& make) {
        std::vector<Block> parts{make()};
        if (waiters_ > 1) {
            parts.push_back(dice_.chance(50) ? parts.front() : make());
        }
        return parts;
    }

    Guard library_guard(Action lock, Action try_lock, Action unlock, Action probe) {
        const Register got = words_.scratch();
        const Register free = words_.next_result();
        const Statement keep_trying = repeat({words_.attempt(try_lock, {}, got)}, is_zero(got));
        return {{dice_.chance(30) ? keep_trying : act(lock)},
                {act(unlock)},
                {act(probe, {}, free), when(read(free), {act(unlock)})}};
    }

    /// For readers and for writers.
    std::pair<Guard, Guard> some_guards() {
        Guard guard;
        switch (dice_.below(7)) {
            case 0:
            case 1: {
                const Lvalue word = words_.add_global({});
                const Register seen = words_.scratch();
                const Statement grab =
                    update(seen, word, Operator::replace, constant(1), Order::acquire);
                guard = {{repeat({grab}, read(seen))},
                         {store(word, constant(0), unless_slip(Order::release))},
                         {load(words_.next_result(), word, Order::relaxed)}};
                break;
            }
            case 2:
            case 3:
                guard =
                    library_guard(Action::lock, Action::try_lock, Action::unlock, Action::try_lock);
                break;
            case 4:
                guard = library_guard(Action::spin_lock, Action::try_spin_lock, Action::spin_unlock,
                                      Action::try_spin_lock);
                break;
            case 5:
                words_.program.semaphore_start = words_.slips() ? 2 : 1;
                guard =
                    library_guard(Action::take, Action::try_take, Action::post, Action::try_take);
                break;
            default:
                guard = library_guard(Action::read_lock, Action::try_read_lock,
                                      Action::unlock_rwlock, Action::try_write_lock);
                return {guard, words_.slips()
                                   ? guard
                                   : library_guard(Action::write_lock, Action::try_write_lock,
                                                   Action::unlock_rwlock, Action::try_write_lock)};
        }
        return {guard, guard};
    }

    /// Waiters look at a flag, under a guard unless it is `bare`.
    std::vector<Block> polling(bool bare) {
        const Lvalue flag = words_.add_data();
        const auto guards = bare ? std::pair<Guard, Guard>{} : some_guards();
        const Guard& reader = guards.first;
        std::vector<Block> parts = make_waiters([&] {
            const Register seen = words_.scratch();
            const Block look{load(seen, flag, bare ? unless_slip(Order::acquire) : Order::plain)};
            const Block use{load(words_.next_result(), data_)};
            if (bare || dice_.chance(65)) {
                return retry({reader.around(look), seen}, use);
            }
            const Guard pause = words_.slips() ? Guard{} : reader;
            return reader.around(retry({look, seen, pause.leave, pause.enter}, use));
        });
        const auto set = [&](Value value) {
            return guards.second.around(
                {store(flag, constant(value), bare ? Order::release : Order::plain)});
        };
        Block setter = elsewhere_ + (dice_.chance(35) ? reader.probe : Block{});
        setter.push_back(store(data_, words_.small()));
        setter = setter + dutifully(set(1));
        parts.push_back(setter + (words_.slips() ? set(0) : Block{}));
        return parts;
    }

    /// An attempt to take a lock, and how to give it back. `side` tells contenders apart.
    std::pair<Attempt, Block> some_lock(Locking kind, const Lvalue& cells, int side) {
        const Register done = words_.scratch();
        const Register seen = words_.scratch();
        const Statement test = assign(done, is_zero(seen));
        const Lvalue word{cells.global, constant(0)};
        const Lvalue own{cells.global, constant(1 + side % 2)};
        const auto clear = [&](const Lvalue& lvalue) {
            return Block{store(lvalue, constant(0), unless_slip(Order::release))};
        };
        switch (kind) {
            case Locking::exchange:
                return {{{update(seen, word, Operator::replace, constant(1), Order::acquire), test},
                         done},
                        clear(word)};
            case Locking::add_and_subtract: {
                const Block subtract{update(no_register, word, Operator::subtract, constant(1),
                                            unless_slip(Order::release))};
                return {{{update(seen, word, Operator::add, constant(1), Order::acquire), test},
                         done,
                         subtract},
                        words_.slips() ? clear(word) : subtract};
            }
            case Locking::announce_and_swap: {
                // Each attempt stores the same value again.
                Statement swap = words_.compare_exchange(word, seen, constant(1));
                swap.order = Order::acquire;
                return {{{store(own, constant(1), Order::relaxed), assign(seen, constant(0)), swap},
                         swap.target},
                        clear({cells.global, constant(2 - side % 2)}) + clear(word)};
            }
            case Locking::two_flags: {
                const Order order = words_.slips() ? Order::release : Order::seq_cst;
                return {{{store(own, constant(1), order),
                          load(seen, {cells.global, constant(2 - side % 2)}, Order::seq_cst), test},
                         done,
                         words_.slips() ? Block{} : clear(own)},
                        clear(own)};
            }
            case Locking::two_mutexes: {
                const Expression near = constant(side % 2);
                const Expression far = constant(1 - side % 2);
                const Block take{act(Action::lock, near)};
                const Block drop{act(Action::unlock, near)};
                const Block reach{words_.attempt(Action::try_lock, far, done)};
                const Block both = Block{act(Action::unlock, far)} + drop;
                if (words_.slips()) {
                    const Register held = words_.scratch();
                    return {
                        {Block{when(is_zero(held), take), assign(held, constant(1))} + reach, done},
                        both};
                }
                return {{take + reach, done, drop}, both};
            }
            default:
                return {{.trial = {words_.attempt(Action::try_lock, {}, done)},
                         .done = done,
                         .blocking = {act(Action::lock)}},
                        {act(Action::unlock)}};
        }
    }

    /// All threads want the same lock.
    std::vector<Block> contending() {
        using enum Locking;
        const Locking kind =
            dice_.pick({exchange, add_and_subtract, add_and_subtract, announce_and_swap, two_flags,
                        two_mutexes, two_mutexes, one_mutex});
        const Lvalue cells = words_.add_global({.length = 3});
        int side = 0;
        const auto contender = [&](const Block& inside) {
            const auto [attempt, release] = some_lock(kind, cells, side++);
            const Block section = inside + words_.guarded_access(data_);
            const Block whole = retry(attempt, section + dutifully(release));
            return dice_.chance(12) ? Block{count(words_.scratch(), constant(2), whole)} : whole;
        };
        std::vector<Block> parts = make_waiters([&] { return contender({}); });
        parts.push_back(contender(std::exchange(elsewhere_, {})));
        parts.front() = elsewhere_ + parts.front();
        return parts;
    }

    Statement timed(Action action, Register target, int percent) {
        Statement statement = act(action, {}, target);
        statement.gives_up = dice_.chance(percent);
        return statement;
    }

    Statement wake_all() { return act(words_.slips() ? Action::signal : Action::broadcast); }

    std::vector<Block> sleeping() {
        words_.program.spurious_wakeups |= dice_.chance(25);
        const bool on_semaphore = dice_.chance(25);
        const Lvalue flag = words_.add_data();
        std::vector<Block> parts = make_waiters([&] {
            const Register seen = words_.scratch();
            const Block use{load(words_.next_result(), data_)};
            if (on_semaphore) {
                return retry({.trial = {timed(Action::try_take, seen, 70)},
                              .done = seen,
                              .blocking = {act(Action::take)}},
                             use + dutifully({act(Action::post)}));
            }
            const Block look{load(seen, flag)};
            const Block sleep{timed(Action::wait, no_register, 55)};
            if (words_.slips()) {
                return retry({with_mutex(look), seen, with_mutex(sleep)}, use);
            }
            return with_mutex(retry({look, seen, sleep}, use));
        });
        Block setter = elsewhere_ + Block{store(data_, words_.small())};
        if (on_semaphore) {
            parts.push_back(setter + dutifully({act(Action::post)}));
            return parts;
        }
        setter = setter + perhaps(dice_.chance(40), act(Action::broadcast));
        const Block set = dutifully({store(flag, constant(1))});
        const Block wake = dutifully({wake_all()});
        parts.push_back(setter +
                        (dice_.chance(50) ? with_mutex(set + wake) : with_mutex(set) + wake));
        return parts;
    }

    /// Workers take jobs until there are none and the queue is closed.
    std::vector<Block> working() {
        const Lvalue jobs = words_.add_data();
        const Lvalue closed = words_.add_data();
        const bool locked = dice_.chance(70);
        const bool sleeps = locked && dice_.chance(70);
        words_.program.spurious_wakeups |= sleeps && dice_.chance(15);
        const Order order = locked ? Order::plain : Order::seq_cst;
        std::vector<Block> parts = make_waiters([&] {
            const Register left = words_.scratch();
            const Register over = words_.scratch();
            const Register ready = words_.scratch();
            const Register taken = words_.scratch();
            Block look{load(over, closed, order), load(left, jobs, order)};
            if (words_.slips()) {
                std::swap(look.front(), look.back());
            }
            look.push_back(assign(ready, binary(Operator::either, read(left), read(over))));
            const Expression fewer = binary(Operator::subtract, read(left), constant(1));
            const Statement work = assign(taken, binary(Operator::add, read(taken), constant(1)));
            Block take{store(jobs, fewer), work};
            if (!locked) {
                const Register expected = words_.scratch();
                const Statement swap = words_.compare_exchange(jobs, expected, fewer);
                take = {assign(expected, read(left)), swap, when(read(swap.target), {work})};
            }
            take = {when(read(left), take)};
            Block lap;
            if (sleeps) {
                lap =
                    with_mutex(retry({look, ready, {timed(Action::wait, no_register, 25)}}, take));
            } else {
                lap = retry({locked ? with_mutex(look + take) : look + take, ready}, {});
            }
            const Expression goes_on = words_.slips() ? is_zero(over) : read(left);
            return Block{repeat(lap, goes_on), assign(words_.next_result(), read(taken))};
        });
        const Register queued = words_.scratch();
        Block submit{update(no_register, jobs, Operator::add, constant(1), Order::seq_cst)};
        Block close{store(closed, constant(1), order)};
        if (locked) {
            submit =
                with_mutex(Block{load(queued, jobs),
                                 store(jobs, binary(Operator::add, read(queued), constant(1)))} +
                           perhaps(sleeps, act(Action::signal)));
            close = with_mutex(close + perhaps(sleeps, wake_all()));
        }
        const Block all{count(words_.scratch(), constant(dice_.between(1, 3)), submit)};
        parts.push_back(all + elsewhere_ + dutifully(close));
        return parts;
    }

    Vocabulary& words_;
    Dice& dice_;
    /// Beside the thread that they wait for.
    int waiters_;
    Lvalue data_;
    int loops_ = 0;
    /// What the loops so far want another thread to do.
    Block elsewhere_;
};

}  // namespace

std::vector<Block> some_waiting(Vocabulary& words, int threads) {
    return Waiting(words, threads).some();
}

}  // namespace plait::differential
