#include "tests/differential/lap_work.hpp"

#include "tests/differential/back_offs.hpp"
#include "tests/differential/phrases.hpp"

namespace plait::differential {
namespace {

class Laps {
public:
    explicit Laps(Vocabulary& words) : words_(words), dice_(words.dice) {}

    LapWork some() {
        using Maker = void (Laps::*)();
        for (const auto& [feature, make] : std::initializer_list<std::pair<Feature, Maker>>{
                 {Feature::carries, &Laps::carry},
                 {Feature::toggles, &Laps::toggle},
                 {Feature::churn, &Laps::churn},
                 {Feature::back_offs, &Laps::back_off},
                 {Feature::escapes, &Laps::escape},
                 {Feature::glimpses, &Laps::glimpse},
                 {Feature::lap_races, &Laps::race},
                 {Feature::leftovers, &Laps::leave_over}}) {
            if (words_.has(feature) && dice_.chance(75)) {
                (this->*make)();
            }
        }
        if (words_.has(Feature::undoes) && dice_.chance(20)) {
            hold_mutex(false);
        }
        if (dice_.chance(15)) {
            each_lap(some_phrase(words_));
        }
        return work_;
    }

private:
    static constexpr Register block = 0;
    static constexpr Register other_block = 1;

    static void add(Block& to, const Block& more) { to = to + more; }

    void each_lap(const Block& more) { add(dice_.chance(40) ? work_.ahead : work_.between, more); }

    static Expression is(Register source, Value value) {
        return binary(Operator::equal, read(source), constant(value));
    }

    Register starting_at(Value value) {
        const Register fresh = words_.scratch();
        add(work_.before, {assign(fresh, constant(value))});
        return fresh;
    }

    /// Makes it part of the outcome, or claims that it is false.
    Statement reveal(Expression test) {
        if (words_.style.careless && dice_.chance(40)) {
            return act(Action::require, binary(Operator::equal, std::move(test), constant(0)));
        }
        return assign(words_.next_result(), std::move(test));
    }

    static Statement advance(Register counter, Value step, Value period) {
        return assign(counter, binary(Operator::remainder,
                                      binary(Operator::add, read(counter), constant(step)),
                                      constant(period)));
    }

    /// Another thread looks several times, and so may see the work of several laps.
    void watch(const Lvalue& shown) {
        if (dice_.chance(20)) {
            add(work_.elsewhere, await_nonzero(words_, shown));
            return;
        }
        Expression history = constant(0);
        Value alternating = 0;
        for (int looks = dice_.between(1, 3); looks > 0; --looks) {
            const Register seen = words_.scratch();
            add(work_.elsewhere, {load(seen, shown, words_.load_order())});
            history =
                binary(Operator::add, binary(Operator::multiply, history, constant(8)), read(seen));
            alternating = 8 * alternating + looks % 2;
        }
        add(work_.elsewhere, {reveal(binary(Operator::equal, history, constant(alternating)))});
    }

    void carry() {
        const Register kept = starting_at(0);
        const int period = dice_.between(2, 5);
        const Register other = starting_at(1);
        switch (dice_.below(4)) {
            case 0: each_lap({advance(kept, 1, period)}); break;
            case 1:
                // With a longer step, the turn to try may never come.
                add(work_.ahead,
                    {advance(kept, words_.slips() ? 2 : 1, period),
                     when(binary(Operator::unequal, read(kept), constant(1)),
                          {load(words_.scratch(), words_.shared_lvalue(), Order::relaxed),
                           act(Action::next_round)})});
                return;
            case 2: {
                const Lvalue source = words_.add_global({});
                each_lap({assign(kept, read(other)), load(other, source, words_.load_order())});
                for (int value = dice_.between(1, 2); value > 0; --value) {
                    add(work_.elsewhere, {store(source, constant(value), words_.store_order())});
                }
                break;
            }
            default: {
                const Register spare = words_.scratch();
                each_lap({assign(spare, read(kept)), assign(kept, read(other)),
                          assign(other, read(spare))});
            }
        }
        if (dice_.chance(30)) {
            const Lvalue shown = words_.add_global({});
            each_lap({store(shown, read(kept), words_.store_order())});
            watch(shown);
        } else {
            add(work_.after, {dice_.chance(50) ? reveal(is(kept, period - 1))
                                               : assign(words_.next_result(), read(kept))});
        }
    }

    void toggle() {
        const Lvalue cell = dice_.chance(25) ? words_.shared_lvalue() : words_.add_global({});
        const Register seen = words_.scratch();
        if (dice_.chance(50)) {
            each_lap(
                {update(no_register, cell, Operator::bit_xor, constant(1), words_.update_order())});
        } else {
            each_lap({load(seen, cell, words_.load_order()), advance(seen, 1, dice_.between(2, 3)),
                      store(cell, read(seen), words_.store_order())});
        }
        if (dice_.chance(60)) {
            watch(cell);
        }
    }

    void glimpse() {
        const Lvalue cell = words_.add_global({});
        Block lap{store(cell, constant(1), words_.store_order())};
        switch (dice_.below(3)) {
            case 0: add(lap, {store(cell, constant(0), words_.store_order())}); break;
            case 1:
                lap = {update(no_register, cell, Operator::add, constant(1), words_.update_order()),
                       update(no_register, cell, Operator::subtract, constant(1),
                              words_.update_order())};
                break;
            default:
                // Storing the same value again matters once somebody else has stored another.
                add(work_.elsewhere, {update(words_.next_result(), cell, Operator::replace,
                                             constant(0), words_.update_order())});
        }
        each_lap(lap + perhaps(dice_.chance(40), fence(Order::seq_cst)));
        watch(cell);
    }

    Block new_block() {
        return Block{act(Action::allocate, {}, block)} +
               perhaps(!words_.slips(), store({.pointer = block}, words_.small()));
    }

    Statement use(Register pointer) { return load(words_.next_result(), {.pointer = pointer}); }

    Block on_some_laps(const Block& body) {
        if (dice_.chance(50)) {
            return body;
        }
        const Register phase = starting_at(dice_.below(2));
        return {advance(phase, 1, 2), when(read(phase), body)};
    }

    void churn() {
        const Statement release = act(Action::free, read(block));
        const Block made = new_block();
        add(work_.before, {assign(block, {Operator::null})});
        switch (dice_.below(6)) {
            case 0:
            case 1:
                each_lap(on_some_laps(made + Block{use(block), release}));
                add(work_.after, perhaps(words_.slips(), when(read(block), {use(block)})));
                return;
            case 2: {
                Statement scope = act(Action::scope, {}, block);
                scope.body = {store({.pointer = block}, words_.small()), use(block)};
                each_lap(on_some_laps({scope}));
                return;
            }
            case 3: each_lap(on_some_laps({when(read(block), {}, made)})); break;
            case 4: each_lap(on_some_laps(made)); break;
            default: publish(made); return;
        }
        add(work_.after, {when(read(block), {use(block), release})});
    }

    /// One lap takes a block or a mutex, and a later one gives it back.
    void leave_over() {
        if (dice_.chance(35)) {
            hold_mutex(true);
            return;
        }
        const Block finish{use(block), act(Action::free, read(block))};
        const Block made = new_block();
        add(work_.before, {assign(block, {Operator::null})});
        if (dice_.chance(50)) {
            each_lap(on_some_laps(Block{finish.back()} + made));
        } else {
            const Block forget = perhaps(!words_.slips(), assign(block, {Operator::null}));
            each_lap({when(read(block), finish + forget, made)});
        }
        add(work_.after, {when(read(block), finish)});
    }

    void publish(const Block& made) {
        const Lvalue mailbox = words_.add_global({Shape::pointer, sizeof(void*)});
        const Statement release = act(Action::free, read(other_block));
        const auto exchange = [&](Expression value) {
            return update(other_block, mailbox, Operator::replace, std::move(value),
                          words_.slips() ? Order::relaxed : Order::acq_rel);
        };
        const Block offer = made + Block{exchange(read(block)), release};
        each_lap(dice_.chance(50) ? on_some_laps(offer) : Block{when(read(block), {}, offer)});
        add(work_.elsewhere, {words_.slips() ? load(other_block, mailbox, Order::acquire)
                                             : exchange({Operator::null}),
                              when(read(other_block), {use(other_block), release})});
    }

    void back_off() {
        add(work_.between, {{.action = Action::back_off, .link = dice_.below(back_offs().size())}});
    }

    /// Looks like a count for backing off, but is not only that.
    void escape() {
        Register counter = starting_at(0);
        const Value limit = dice_.between(1, highest_tally);
        const bool capped = dice_.chance(50);
        const auto counted = [&](Register target) {
            const Statement step = assign(target, binary(Operator::add, read(target), constant(1)));
            return capped ? when(reached(target, limit), {}, {step}) : count_up(target);
        };
        Block lap{counted(counter)};
        if (dice_.chance(25)) {
            const int callee =
                words_.add_function({.body = {counted(argument_register),
                                              act(Action::give_back, read(argument_register))}});
            lap = {act(Action::call, read(counter), counter)};
            lap.back().link = lap.back().other = callee;
        }
        add(lap, perhaps(dice_.chance(50), when(reached(counter, 2), {act(Action::back_off)})));
        if (dice_.chance(50)) {
            add(dice_.chance(70) ? work_.after : lap, {reveal(reached(counter, limit))});
        } else {
            const Lvalue total = words_.add_global({.holds_tally = true});
            const bool lives_in_memory = dice_.chance(50);
            lap = perhaps(lives_in_memory, load(counter, total, Order::relaxed)) + lap;
            add(lives_in_memory || dice_.chance(50) ? lap : work_.after,
                {store(total, read(counter), words_.store_order())});
            counter = words_.scratch();
            add(dice_.chance(50) ? work_.elsewhere : work_.after,
                {load(counter, total, words_.load_order()), reveal(reached(counter, limit))});
        }
        add(work_.between, lap);
    }

    static Block with_last_mutex(const Block& body) {
        return Block{act(Action::lock, constant(last_mutex))} + body +
               Block{act(Action::unlock, constant(last_mutex))};
    }

    /// Plain accesses that are ordered in most laps, or in all.
    void race() {
        const Lvalue data = words_.add_data();
        const bool broken = words_.style.careless && dice_.chance(60);
        const Statement write = store(data, constant(1));
        const Statement look = load(words_.next_result(), data);
        const bool lap_writes = dice_.chance(60);
        const Block own{lap_writes ? write : look};
        const Block foreign{lap_writes ? look : write};
        const Register phase = starting_at(0);
        const int period = dice_.between(2, 4);
        if (dice_.chance(40)) {
            const Block guarded = with_last_mutex(own);
            each_lap(
                {advance(phase, 1, period), when(read(phase), guarded, broken ? own : guarded)});
            add(work_.elsewhere, with_last_mutex(foreign));
            return;
        }
        // The flag orders the first lap's access, and no later one.
        const Lvalue flag = words_.add_global({});
        const Block announced = own + Block{store(flag, constant(1), Order::release)};
        if (!broken) {
            each_lap({when(is_zero(phase), announced), assign(phase, constant(1))});
        } else if (dice_.chance(50)) {
            each_lap({when(is_zero(phase), announced), advance(phase, 1, period)});
        } else {
            each_lap(announced + perhaps(dice_.chance(50), fence(Order::seq_cst)));
        }
        const Register seen = words_.scratch();
        add(work_.elsewhere, {load(seen, flag, Order::acquire), when(read(seen), foreign)});
    }

    /// A lap may end with a mutex that it did not begin with.
    void hold_mutex(bool alternates) {
        const Expression which = constant(last_mutex);
        const Statement unlock = act(Action::unlock, which);
        const Register held = starting_at(0);
        const Block take{act(Action::lock, which), assign(held, constant(1))};
        switch (alternates ? 0 : dice_.between(1, 2)) {
            case 0: each_lap({when(read(held), {unlock, assign(held, constant(0))}, take)}); break;
            case 1: each_lap({when(is_zero(held), take)}); break;
            default:
                // No register tells the first lap from the others.
                add(work_.ahead, {act(Action::try_lock, which, words_.scratch())});
                add(work_.after, {unlock});
                return;
        }
        add(work_.after, perhaps(!words_.slips(), when(read(held), {unlock})));
        if (dice_.chance(50)) {
            add(work_.elsewhere, with_last_mutex({}));
        } else {
            const Register got = words_.next_result();
            add(work_.elsewhere, {act(Action::try_lock, which, got), when(read(got), {unlock})});
        }
    }

    Vocabulary& words_;
    Dice& dice_;
    LapWork work_;
};

}  // namespace

LapWork some_lap_work(Vocabulary& words) {
    return Laps(words).some();
}

}  // namespace plait::differential
