#include "tests/differential/store_buffering.hpp"

#include <array>

#include "tests/differential/vocabulary.hpp"

namespace plait::differential {
namespace {

/// The call between a thread's store and its load, and what it needs.
struct Interlude {
    Block call;
    /// Before the store, and after the load.
    Block prologue = {};
    Block epilogue = {};
    /// For another thread, which decides how the call goes.
    Block company = {};
};

class StoreBuffering {
public:
    StoreBuffering(Dice& dice, const Style& style) : words_(dice, style), dice_(dice) {
        words_.program.functions.resize(1 + most_threads);
    }

    Program generate() {
        static constexpr std::array kinds{
            &StoreBuffering::on_spinlock,  &StoreBuffering::on_spinlock,
            &StoreBuffering::on_condition, &StoreBuffering::on_semaphore,
            &StoreBuffering::on_rwlock,    &StoreBuffering::on_mutex,
            &StoreBuffering::on_once,      &StoreBuffering::on_other};
        const auto kind = dice_.pick(kinds);
        const Interlude tested = (this->*kind)();
        // A sure fence on one side makes the outcome depend on the other side alone.
        Interlude other{{fence(Order::seq_cst)}};
        if (dice_.chance(40)) {
            other = (this->*(dice_.chance(70) ? kind : dice_.pick(kinds)))();
        }
        const std::array variables{words_.add_global({}), words_.add_global({})};
        std::vector<Block> bodies{body(tested, variables[0], variables[1]),
                                  body(other, variables[1], variables[0])};
        if (!tested.company.empty()) {
            const int host = dice_.below(3);
            bodies.push_back(tested.company);
            if (host < 2) {
                bodies[1] = host == 0 ? bodies[1] + bodies[2] : bodies[2] + bodies[1];
                bodies.pop_back();
            }
        }
        dice_.shuffle(bodies);
        return words_.in_threads(bodies);
    }

private:
    static constexpr int most_threads = 3;
    static constexpr Register loaded = first_result;
    static constexpr Register got = first_result + 1;
    static constexpr Register company_got = first_result + 2;

    Block body(const Interlude& interlude, const Lvalue& own, const Lvalue& others) {
        const Block writing{store(own, constant(1), dice_.pick({Order::relaxed, Order::release}))};
        return interlude.prologue + writing + interlude.call +
               Block{load(loaded, others, words_.load_order())} + interlude.epilogue;
    }

    Statement attempt(Action action, Register target = got, int which = 0) {
        Statement statement = act(action, constant(which), target);
        statement.gives_up = action != Action::try_spin_lock && dice_.chance(30);
        return statement;
    }

    Interlude on_spinlock() {
        const Statement lock = act(Action::spin_lock);
        const Statement unlock = act(Action::spin_unlock);
        const Block tries{attempt(Action::try_spin_lock, company_got),
                          when(read(company_got), {unlock})};
        const Block company = dice_.pick({Block{}, Block{lock, unlock}, tries, tries});
        switch (dice_.below(6)) {
            case 0: return {{lock}, {}, {unlock}, company};
            case 1: return {{lock, unlock}, {}, {}, company};
            case 2:
                return {{attempt(Action::try_spin_lock)}, {}, {when(read(got), {unlock})}, company};
            case 3:
                return {{unlock},
                        {repeat({attempt(Action::try_spin_lock)}, is_zero(got))},
                        {},
                        company};
            default: return {{unlock}, {lock}, {}, company};
        }
    }

    Interlude on_condition() {
        const Block wake{act(dice_.pick({Action::signal, Action::broadcast}))};
        Statement sleep = act(Action::wait, {}, company_got);
        sleep.gives_up = true;
        if (dice_.chance(20)) {
            sleep.target = got;
            return {{sleep}, {act(Action::lock)}, {act(Action::unlock)}, wake};
        }
        Interlude interlude{wake, {}, {}, dice_.chance(60) ? with_mutex({sleep}) : Block{}};
        if (dice_.chance(30)) {
            interlude.prologue = {act(Action::lock)};
            interlude.epilogue = {act(Action::unlock)};
        }
        return interlude;
    }

    Interlude on_semaphore() {
        words_.program.semaphore_start = dice_.pick({0, 0, 1});
        const Block posts{act(Action::post)};
        switch (dice_.below(5)) {
            case 0: return {posts};
            case 1: return {{act(Action::take)}, posts};
            default:
                return {
                    {attempt(Action::try_take)},
                    {},
                    {},
                    dice_.pick({Block{}, posts, Block{act(Action::try_take, {}, company_got)}})};
        }
    }

    Interlude on_rwlock() {
        const Statement lock = act(dice_.pick({Action::read_lock, Action::write_lock}));
        const Statement unlock = act(Action::unlock_rwlock);
        if (dice_.chance(25)) {
            return dice_.chance(50) ? Interlude{{lock}, {}, {unlock}} : Interlude{{unlock}, {lock}};
        }
        const Block call{attempt(dice_.pick({Action::try_read_lock, Action::try_write_lock}))};
        const Statement undo = when(read(got), {unlock});
        return dice_.chance(40) ? Interlude{call, {lock}, {undo, unlock}}
                                : Interlude{call, {}, {undo}, {lock, unlock}};
    }

    Interlude on_mutex() {
        words_.program.recursive = true;
        const int which = dice_.below(mutex_count);
        const Statement lock = act(Action::lock, constant(which));
        const Statement unlock = act(Action::unlock, constant(which));
        const Block tries{attempt(Action::try_lock, got, which)};
        const Statement undo = when(read(got), {unlock});
        switch (dice_.below(which == last_mutex ? 7 : 4)) {
            case 0: return {{lock}, {}, {unlock}};
            case 1: return {{unlock}, {lock}};
            case 2: return {tries, {}, {undo}, {lock, unlock}};
            case 3: return {tries, {lock}, {undo, unlock}};
            case 4: return {{lock}, {lock}, {unlock, unlock}};
            case 5: return {{unlock}, {lock, lock}, {unlock}};
            default: return {{unlock}};
        }
    }

    Interlude on_once() {
        const Block call{words_.once({})};
        return {call, dice_.chance(30) ? call : Block{}, {}, dice_.chance(50) ? call : Block{}};
    }

    Interlude on_other() {
        const Block allocation{act(Action::allocate, {}, 0), act(Action::free, read(0))};
        const Block creation{create(0, words_.add_function({.is_thread = true}))};
        switch (dice_.below(4)) {
            case 0: return {{act(Action::barrier)}};
            case 1: return {allocation};
            case 2: return {creation, {}, {join(0)}};
            default: return {{join(0)}, creation};
        }
    }

    Vocabulary words_;
    Dice& dice_;
};

}  // namespace

Program generate_store_buffering(Dice& dice, const Style& style) {
    return StoreBuffering(dice, style).generate();
}

}  // namespace plait::differential
