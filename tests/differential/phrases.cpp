#include "tests/differential/phrases.hpp"

#include <array>

namespace plait::differential {
namespace {

constexpr int deepest_nesting = 2;
constexpr Register own_pointer = 0;
constexpr Register found_pointer = 1;

struct Context {
    int depth = 0;
    /// Whether a return would leave a lock held.
    bool holds_lock = false;
};

class Phrases {
public:
    Phrases(Vocabulary& words, Context context)
        : words_(words), dice_(words.dice), context_(context) {}

    Block any() {
        struct Kind {
            Feature feature;
            Block (Phrases::*make)();
        };
        static constexpr std::array kinds{Kind{Feature::fences, &Phrases::fenced},
                                          Kind{Feature::branches, &Phrases::branch},
                                          Kind{Feature::loops, &Phrases::loop},
                                          Kind{Feature::returns, &Phrases::early_return},
                                          Kind{Feature::calls, &Phrases::call},
                                          Kind{Feature::spins, &Phrases::spin},
                                          Kind{Feature::pointers, &Phrases::pointer},
                                          Kind{Feature::heap, &Phrases::heap},
                                          Kind{Feature::mutexes, &Phrases::mutex},
                                          Kind{Feature::rwlocks, &Phrases::rwlock},
                                          Kind{Feature::relocks, &Phrases::relock},
                                          Kind{Feature::spinlocks, &Phrases::spinlock},
                                          Kind{Feature::once, &Phrases::once},
                                          Kind{Feature::thread_locals, &Phrases::thread_local_sum},
                                          Kind{Feature::assumptions, &Phrases::claim}};
        std::vector<Kind> offered;
        for (const Kind& kind : kinds) {
            if (words_.has(kind.feature) && context_.depth < deepest_nesting) {
                offered.push_back(kind);
            }
        }
        if (offered.empty() || dice_.chance(context_.depth == 0 ? 35 : 65)) {
            return words_.style.careless && dice_.chance(8) ? claim() : access();
        }
        return (this->*dice_.pick(offered).make)();
    }

private:
    Block access() { return words_.some_access(words_.shared_lvalue()); }

    /// Usually, so that what follows depends on the schedule.
    Block look() {
        return dice_.chance(80) ? Block{words_.some_load(words_.shared_lvalue())} : Block{};
    }

    Block nested(bool holds_lock) {
        Phrases inner(words_, {context_.depth + 1, holds_lock});
        const Block first = inner.any();
        return dice_.chance(25) ? first + inner.any() : first;
    }

    Block nested() { return nested(context_.holds_lock); }

    Block fenced() {
        return {words_.some_store(words_.shared_lvalue()), words_.some_fence(),
                words_.some_load(words_.shared_lvalue())};
    }

    Block branch() {
        Block block = look();
        Statement& choice = block.emplace_back(when(words_.condition(), {}));
        choice.body =
            dice_.chance(15) ? Block{assign(words_.next_result(), words_.small())} : nested();
        choice.otherwise = dice_.chance(40) ? nested() : Block{};
        return block;
    }

    Block loop() {
        const bool fixed = dice_.chance(50);
        Block block = fixed ? Block{} : look();
        Expression bound =
            fixed ? constant(2) : binary(Operator::remainder, words_.last_result(), constant(3));
        const Register counter = words_.scratch();
        Statement counted = act(Action::count, std::move(bound), counter);
        counted.body = nested();
        if (dice_.chance(60)) {
            const Action jump = dice_.pick({Action::leave_loop, Action::next_round});
            const Block exit{when(words_.condition(), {act(jump)})};
            counted.body = counted.body + exit + (dice_.chance(50) ? access() : Block{});
        }
        block.push_back(std::move(counted));
        if (dice_.chance(40)) {
            block.push_back(assign(words_.next_result(), read(counter)));
        }
        return block;
    }

    Block early_return() {
        Block block = look();
        if (!context_.holds_lock || words_.slips()) {
            Expression condition = words_.condition();
            block.push_back(when(std::move(condition), {act(Action::give_back, words_.value())}));
        }
        return block;
    }

    /// Callees come after their callers, so the helper's number is taken before its body is made.
    int helper() {
        std::vector<Function>& functions = words_.program.functions;
        const std::size_t number = functions.size();
        functions.emplace_back();
        Block body = nested(false);
        body.push_back(act(Action::give_back,
                           binary(Operator::add, words_.last_result(), read(argument_register))));
        functions[number].body = std::move(body);
        return static_cast<int>(number);
    }

    Block call() {
        const bool indirect = dice_.chance(50);
        Block block = indirect ? look() : Block{};
        Statement calling = act(Action::call, words_.value());
        calling.selector = indirect ? words_.condition() : constant(0);
        calling.link = helper();
        calling.other = indirect ? helper() : calling.link;
        for (int times = dice_.chance(20) ? 2 : 1; times > 0; --times) {
            calling.target = words_.next_result();
            block.push_back(calling);
        }
        return block;
    }

    Block critical_section(const Lvalue& guarded) {
        Block body = dice_.chance(75) ? words_.guarded_access(guarded) : Block{};
        if (dice_.chance(body.empty() ? 85 : 35)) {
            body = body + nested(true);
        }
        return body;
    }

    /// Now and then, a plain store that each iteration of a loop makes anew.
    Block draft(Expression value) {
        if (dice_.chance(60)) {
            return {};
        }
        return {
            store(dice_.chance(25) ? words_.global_for(Purpose::spin_locked) : words_.add_data(),
                  std::move(value))};
    }

    Block retry_loop() {
        const Lvalue lvalue = words_.shared_lvalue();
        const Register seen = words_.scratch();
        const Operator op = dice_.pick({Operator::add, Operator::add, Operator::bit_xor});
        Statement attempt =
            words_.compare_exchange(lvalue, seen, binary(op, read(seen), words_.small()));
        const Statement first_look = load(seen, lvalue, words_.load_order());
        const Block preparation = draft(read(seen));
        // Under TSO, each spurious failure would buffer one more racing store, up to plait's bound.
        attempt.gives_up &= preparation.empty() || !words_.style.racy;
        const Block body = preparation + Block{attempt};
        const Block block = dice_.chance(50)
                                ? Block{first_look, repeat(body, is_zero(attempt.target))}
                                : Block{repeat(Block{first_look} + body, is_zero(attempt.target))};
        return block + Block{assign(words_.next_result(), read(seen))};
    }

    Block test_and_set_lock() {
        const Lvalue lock = words_.global_for(Purpose::spin_lock);
        const Register seen = words_.scratch();
        Block attempt;
        if (dice_.chance(25)) {
            attempt = {repeat({load(seen, lock, Order::relaxed)}, read(seen))};
        }
        if (dice_.chance(50)) {
            const Order order = words_.slips() ? Order::relaxed : Order::acquire;
            attempt.push_back(update(seen, lock, Operator::replace, constant(1), order));
        } else {
            attempt.push_back(assign(seen, constant(0)));
            attempt.push_back(words_.compare_exchange(lock, seen, constant(1)));
            attempt.back().order = Order::acquire;
            attempt.back().gives_up = false;
        }
        Block block{repeat(attempt, read(seen))};
        block = block + critical_section(words_.global_for(Purpose::spin_locked));
        if (!words_.slips()) {
            block.push_back(store(lock, constant(0), words_.store_order()));
        }
        return block;
    }

    /// Whether this ever ends is up to the other threads.
    Block hopeful_wait() {
        Block body{words_.some_load(words_.shared_lvalue())};
        const Expression first = words_.last_result();
        body = body + draft(first);
        if (dice_.chance(25)) {
            body.push_back(store(words_.shared_lvalue(), words_.small(), Order::seq_cst));
        }
        if (dice_.chance(50)) {
            return {repeat(body, binary(Operator::equal, first, constant(dice_.below(3))))};
        }
        body.push_back(words_.some_load(words_.shared_lvalue()));
        const Operator op = dice_.pick({Operator::unequal, Operator::less});
        return {repeat(body, binary(op, first, words_.last_result()))};
    }

    Block spin() {
        if (dice_.chance(35)) {
            return retry_loop();
        }
        return dice_.chance(60) && !context_.holds_lock ? test_and_set_lock() : hopeful_wait();
    }

    Block if_not_null(Register pointer, Block body) {
        return words_.slips() ? body : Block{when(read(pointer), std::move(body))};
    }

    Lvalue pointee(Register pointer) {
        return {.index = words_.index(block_length), .pointer = pointer};
    }

    Block pointer() {
        const Lvalue mailbox = words_.global_for(Purpose::target_pointer);
        const Lvalue target = words_.global_for(Purpose::targets, words_.index(2));
        const Expression address{
            Operator::address, static_cast<Value>(target.global), {target.index}};
        Block block;
        switch (dice_.below(6)) {
            case 0: return words_.some_access(target);
            case 1:
            case 2:
                return {store(mailbox, dice_.chance(85) ? address : Expression{Operator::null},
                              words_.store_order())};
            case 3: block = {words_.compare_exchange(mailbox, found_pointer, address)}; break;
            default: block = {load(found_pointer, mailbox, words_.load_order())};
        }
        block = block + if_not_null(found_pointer, words_.some_access(pointee(found_pointer)));
        if (dice_.chance(25)) {
            block.push_back(assign(words_.next_result(),
                                   binary(Operator::equal, read(found_pointer), address)));
        }
        return block;
    }

    Block heap() {
        const Lvalue mailbox = words_.global_for(Purpose::heap_pointer);
        const bool offers = dice_.chance(55);
        Block block;
        if (offers) {
            block.push_back(act(Action::allocate, {}, own_pointer));
            for (int i = 0; i < block_length; ++i) {
                if (!words_.slips()) {
                    block.push_back(
                        store({.index = constant(i), .pointer = own_pointer}, words_.small()));
                }
            }
        }
        // Who only looks at the block does not own it.
        const bool looks = !offers && dice_.chance(35);
        const Order order = words_.slips() ? words_.update_order() : Order::acq_rel;
        block.push_back(looks ? load(found_pointer, mailbox, words_.load_order())
                              : update(found_pointer, mailbox, Operator::replace,
                                       offers ? read(own_pointer) : Expression{Operator::null},
                                       order));
        Block use = looks ? words_.some_access(pointee(found_pointer))
                          : words_.guarded_access(pointee(found_pointer));
        if (looks ? words_.slips() : dice_.chance(70)) {
            use.push_back(act(Action::free, read(found_pointer)));
        }
        return block + if_not_null(found_pointer, use);
    }

    Block locked(Action lock, Action try_lock, Action unlock, const Expression& which, Block body) {
        if (words_.slips()) {
            const Block release{act(unlock, which)};
            body = body + Block{when(words_.condition(), release)} +
                   (dice_.chance(50) ? release : Block{});
        } else {
            body.push_back(act(unlock, which));
        }
        if (dice_.chance(75)) {
            return Block{act(lock, which)} + body;
        }
        const Register got = dice_.chance(50) ? words_.next_result() : words_.scratch();
        const Statement attempt = words_.attempt(try_lock, which, got);
        if (words_.has(Feature::spins) && dice_.chance(40)) {
            return Block{repeat({attempt}, is_zero(got))} + body;
        }
        return {attempt, when(read(got), body)};
    }

    Block mutex() {
        Block block;
        Expression which = constant(context_.holds_lock || dice_.chance(25) ? 1 : 0);
        if (dice_.chance(25)) {
            block = look();
            block.push_back(
                assign(words_.scratch(),
                       binary(Operator::remainder, words_.last_result(), constant(mutex_count))));
            which = read(block.back().target);
        }
        const Lvalue guarded =
            words_.global_for(Purpose::mutex_guarded, words_.slips() ? constant(0) : which);
        return block + locked(Action::lock, Action::try_lock, Action::unlock, which,
                              critical_section(guarded));
    }

    /// With an access after the inner unlock, which must not have let anyone in.
    Block relock() {
        const Expression which = constant(last_mutex);
        const Lvalue guarded = words_.global_for(Purpose::mutex_guarded, which);
        const auto section = [&](Block body) {
            return locked(Action::lock, Action::try_lock, Action::unlock, which, std::move(body));
        };
        Block body = critical_section(guarded);
        if (dice_.chance(30)) {
            return section(body);
        }
        body = section(body);
        return section(body + words_.guarded_access(guarded));
    }

    Block spinlock() {
        return locked(Action::spin_lock, Action::try_spin_lock, Action::spin_unlock, {},
                      critical_section(words_.global_for(Purpose::spinlock_guarded)));
    }

    Block once() {
        const Lvalue guarded = words_.global_for(Purpose::once_guarded);
        Block routine = words_.guarded_access(guarded);
        routine = routine + (dice_.chance(30) ? access() : Block{});
        return Block{words_.once(routine)} + (words_.slips()
                                                  ? words_.guarded_access(guarded)
                                                  : Block{load(words_.next_result(), guarded)});
    }

    Block thread_local_sum() {
        const Expression own = read(thread_local_register);
        Block block = look();
        block.push_back(assign(thread_local_register, binary(Operator::add, own, words_.value())));
        block = block + (dice_.chance(40) ? nested() : Block{});
        block.push_back(assign(words_.next_result(), own));
        return block;
    }

    Block rwlock() {
        const Lvalue guarded = words_.global_for(Purpose::rwlock_guarded);
        if (dice_.chance(50)) {
            return locked(Action::write_lock, Action::try_write_lock, Action::unlock_rwlock, {},
                          critical_section(guarded));
        }
        Block body = words_.slips() ? words_.guarded_access(guarded)
                                    : Block{load(words_.next_result(), guarded)};
        body = body + (dice_.chance(40) ? nested(true) : Block{});
        return locked(Action::read_lock, Action::try_read_lock, Action::unlock_rwlock, {}, body);
    }

    Block claim() {
        Block block = look();
        const bool assumes = words_.has(Feature::assumptions) && dice_.chance(75);
        block.push_back(act(assumes ? Action::assume : Action::require, words_.condition()));
        return block;
    }

    Vocabulary& words_;
    Dice& dice_;
    Context context_;
};

}  // namespace

Block some_phrase(Vocabulary& words) {
    return Phrases(words, {}).any();
}

Block main_phrase(Vocabulary& words) {
    Block phrase = some_phrase(words);
    for_each_statement(phrase, [](Statement& statement) {
        if (statement.action == Action::give_back) {
            statement = fence(Order::plain);
        }
    });
    return phrase;
}

Block await_nonzero(Vocabulary& words, const Lvalue& lvalue) {
    const Register seen = words.scratch();
    const Block poll{load(seen, lvalue, words.load_order())};
    if (words.dice.chance(50)) {
        return {repeat(poll, is_zero(seen))};
    }
    return {repeat(poll + Block{when(read(seen), {act(Action::leave_loop)})}, constant(1))};
}

}  // namespace plait::differential
