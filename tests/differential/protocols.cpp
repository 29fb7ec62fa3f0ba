#include "tests/differential/phrases.hpp"

namespace plait::differential {
namespace {

using Parts = std::vector<Block>;

/// Plain data behind an atomic flag, with release sequences and fences.
Parts publication(Vocabulary& words, int threads) {
    Dice& dice = words.dice;
    const Lvalue data = words.add_data();
    const Lvalue flag = words.add_global({});
    Block writer = words.guarded_access(data);
    writer = writer + perhaps(dice.chance(40), words.some_fence());
    writer.push_back(dice.chance(75) ? store(flag, constant(1), words.store_order())
                                     : update(no_register, flag, Operator::add, constant(1),
                                              words.update_order()));
    writer = writer + perhaps(dice.chance(10), store(flag, constant(2), Order::relaxed));

    const Register seen = words.next_result();
    Block use = perhaps(dice.chance(40), words.some_fence());
    use = use + words.guarded_access(data);
    const Statement look =
        dice.chance(75) ? load(seen, flag, words.load_order())
                        : update(seen, flag, Operator::bit_or, constant(0), words.update_order());
    Parts parts{writer,
                words.has(Feature::spins) && dice.chance(50)
                    ? await_nonzero(words, flag) + use
                    : Block{look, when(binary(Operator::bit_and, read(seen), constant(3)), use)}};
    if (threads > 2 && dice.chance(50)) {
        const Register relayed = words.scratch();
        parts.push_back(
            dice.chance(50)
                ? Block{update(no_register, flag, Operator::bit_or, constant(4),
                               words.update_order())}
                : Block{load(relayed, flag, words.load_order()),
                        when(read(relayed), {store(flag, constant(3), words.store_order())})});
    }
    return parts;
}

Parts polling(Vocabulary& words, int threads) {
    const Lvalue flag = words.add_data();
    const bool by_mutex = words.has(Feature::mutexes);
    Parts parts{{store(flag, constant(1), words.store_order())}, await_nonzero(words, flag)};
    const bool by_spinlock = words.has(Feature::spinlocks);
    if (by_mutex || by_spinlock || words.has(Feature::rwlocks)) {
        const Register seen = words.scratch();
        const auto section = [&](Action lock, const Statement& body) {
            if (by_spinlock) {
                return Block{act(Action::spin_lock), body, act(Action::spin_unlock)};
            }
            return by_mutex ? with_mutex({body})
                            : Block{act(lock), body, act(Action::unlock_rwlock)};
        };
        parts = {section(Action::write_lock, store(flag, constant(1))),
                 {repeat(section(Action::read_lock, load(seen, flag)),
                         binary(Operator::equal, read(seen), constant(0)))}};
    }
    if (words.slips()) {
        parts.front() = {when(words.condition(), parts.front())};
    }
    if (threads > 2 && words.dice.chance(40)) {
        parts.push_back(parts.back());
    }
    return parts;
}

/// One thread shows a local array to another, and withdraws it before it dies.
Parts lending(Vocabulary& words) {
    const Lvalue mailbox = words.add_global({Shape::pointer, sizeof(void*)});
    const auto element = [](Register pointer, Expression index) {
        return Lvalue{.index = std::move(index), .pointer = pointer};
    };
    Statement scope = act(Action::scope, {}, 0);
    for (int i = 0; i < block_length; ++i) {
        scope.body =
            scope.body + perhaps(!words.slips(), store(element(0, constant(i)), constant(0)));
    }
    scope.body = scope.body + with_mutex({store(mailbox, read(0))});
    if (words.dice.chance(50)) {
        scope.body = scope.body + words.some_access(words.shared_lvalue());
    }
    if (words.slips()) {
        scope.body.push_back(when(words.condition(), {act(Action::give_back)}));
    }
    scope.body = scope.body + with_mutex({store(mailbox, {Operator::null})});
    scope.body.push_back(load(words.next_result(), element(0, constant(0))));

    const Block fetch{load(1, mailbox)};
    const Block use{when(read(1), words.guarded_access(element(1, words.index(block_length))))};
    return {{scope}, words.slips() ? with_mutex(fetch) + use : with_mutex(fetch + use)};
}

Parts counting(Vocabulary& words, int threads) {
    Dice& dice = words.dice;
    const Lvalue data = words.add_data();
    const bool as_lock = dice.chance(40);
    words.program.semaphore_start = as_lock ? dice.pick({1, 1, 2}) : 0;
    Parts parts;
    for (int count = dice.between(2, threads); count > 0; --count) {
        Block use =
            dice.chance(65) ? words.guarded_access(data) : words.some_access(words.shared_lvalue());
        const bool gives = !as_lock && (parts.empty() || dice.chance(25));
        use = use + perhaps((as_lock || gives || count > 1) && !words.slips(), act(Action::post));
        if (gives) {
            parts.push_back(use);
        } else if (dice.chance(70)) {
            parts.push_back(Block{act(Action::take)} + use);
        } else {
            const Register got = words.next_result();
            parts.push_back({words.attempt(Action::try_take, {}, got), when(read(got), use)});
        }
    }
    return parts;
}

Parts signalling(Vocabulary& words, int threads) {
    Dice& dice = words.dice;
    const Lvalue items = words.add_data();
    const int waiters = dice.between(1, std::min(2, threads - 1));
    const bool consumes = dice.chance(50);
    const Block wake{act(dice.chance(60) ? Action::signal : Action::broadcast)};
    const Block set{store(items, constant(waiters))};
    Parts parts{dice.chance(50) ? with_mutex(set + wake) : with_mutex(set) + wake};
    for (int waiter = 0; waiter < waiters; ++waiter) {
        const Register seen = words.next_result();
        const Statement look = load(seen, items);
        Statement sleep = words.attempt(Action::wait, {}, no_register);
        if (sleep.gives_up) {
            sleep.target = dice.chance(50) ? words.next_result() : words.scratch();
        }
        Block body{repeat({look, when(read(seen), {act(Action::leave_loop)}), sleep},
                          sleep.gives_up ? read(sleep.target) : constant(1))};
        if (words.slips()) {
            body = {sleep, look};
        } else if (dice.chance(30)) {
            body = {look, when(binary(Operator::equal, read(seen), constant(0)), {sleep})};
        }
        if (consumes) {
            body.push_back(store(items, binary(Operator::subtract, read(seen), constant(1))));
        }
        parts.push_back(with_mutex(body + (waiters > 1 && dice.chance(75) ? wake : Block{})));
    }
    return parts;
}

Parts meeting(Vocabulary& words, int threads) {
    Dice& dice = words.dice;
    const int members = dice.between(2, threads);
    const int rounds = dice.pick({1, 1, 2});
    const bool serial_matters = dice.chance(40);
    words.program.barrier_count = members > 2 && dice.chance(15) ? members - 1 : members;
    const Lvalue cells = words.add_global({Shape::integer, 4, members});
    const Lvalue serial_only = words.add_data();
    Parts parts;
    for (int member = 0; member < members; ++member) {
        Block part =
            perhaps(dice.chance(70), store({cells.global, constant(member)}, words.small()));
        Block round{act(Action::barrier, {}, serial_matters ? words.scratch() : no_register)};
        if (serial_matters) {
            round.push_back(when(read(round.front().target), words.guarded_access(serial_only)));
        }
        if (rounds > 1 && dice.chance(40)) {
            round = round + words.some_access(words.shared_lvalue());
        }
        if (words.slips()) {
            round = {words.some_load(words.shared_lvalue()), when(words.condition(), round)};
        }
        const Statement loop = count(words.scratch(), constant(rounds), round);
        part = part + (rounds == 1 ? round : dice.chance(50) ? round + round : Block{loop});
        part.push_back(load(words.next_result(), {cells.global, constant(dice.below(members))}));
        parts.push_back(part);
    }
    return parts;
}

}  // namespace

std::vector<Block> overtaking_ring(Vocabulary& words, int threads) {
    Dice& dice = words.dice;
    std::vector<Lvalue> lvalues(threads > 2 && dice.chance(25) ? 3 : 2);
    for (Lvalue& lvalue : lvalues) {
        lvalue = dice.chance(60) ? words.shared_lvalue() : words.add_data();
    }
    Parts parts;
    for (std::size_t i = 0; i < lvalues.size(); ++i) {
        Block part{words.some_store(lvalues[i])};
        if (part.front().order == Order::seq_cst && dice.chance(75)) {
            part.front().order = Order::release;
        }
        part = part + perhaps(dice.chance(15), words.some_load(lvalues[i]));
        part = part + (dice.chance(35) ? some_phrase(words) : Block{});
        part.push_back(words.some_load(lvalues[(i + 1) % lvalues.size()]));
        parts.push_back(part);
    }
    return parts;
}

std::vector<Block> some_protocol(Vocabulary& words, Feature feature, int threads) {
    switch (feature) {
        case Feature::plain: return words.style.racy ? Parts{} : publication(words, threads);
        case Feature::spins: return words.dice.chance(50) ? polling(words, threads) : Parts{};
        case Feature::locals: return lending(words);
        case Feature::semaphores: return counting(words, threads);
        case Feature::conditions: return signalling(words, threads);
        case Feature::timeouts:
            return words.has(Feature::conditions) ? Parts{} : signalling(words, threads);
        case Feature::barriers: return meeting(words, threads);
        default: return {};
    }
}

}  // namespace plait::differential
