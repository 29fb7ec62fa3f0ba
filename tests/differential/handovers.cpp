#include "tests/differential/handovers.hpp"

#include <array>
#include <numeric>

#include "tests/differential/vocabulary.hpp"

namespace plait::differential {
namespace {

/// What two threads do so that one may synchronise with the other.
struct Link {
    Block send;
    Block receive;
    /// For the sender, once it has raised its flag.
    Block linger = {};
    /// For a third thread, which may spoil the link.
    Block meddle = {};
    /// Whether the receiver's call succeeded.
    Register got = no_register;
};

struct LockKind {
    Action lock;
    Action try_lock;
    Action unlock;
};

constexpr LockKind mutex_kind{Action::lock, Action::try_lock, Action::unlock};
constexpr LockKind spinlock_kind{Action::spin_lock, Action::try_spin_lock, Action::spin_unlock};
constexpr LockKind reader_kind{Action::read_lock, Action::try_read_lock, Action::unlock_rwlock};
constexpr LockKind writer_kind{Action::write_lock, Action::try_write_lock, Action::unlock_rwlock};

Block touch(const LockKind& kind, int which = 0) {
    return {act(kind.lock, constant(which)), act(kind.unlock, constant(which))};
}

/// The first thread makes the first access, and the second thread the second.
class Handover {
public:
    Handover(Dice& dice, const Style& style)
        : words_(dice, style), dice_(dice), data_(words_.add_data()), threads_(2) {
        words_.program.functions.resize(1 + most_threads);
    }

    Program generate() {
        const int writers = dice_.pick({first_writes, second_writes, first_writes | second_writes});
        add_first_access(access((writers & first_writes) != 0));
        const bool in_rounds = words_.has(Feature::rounds);
        if (dice_.chance(in_rounds ? 85 : 60)) {
            add_cover();
        }
        if (in_rounds) {
            add_rounds();
        } else if (dice_.chance(75)) {
            add_hop(first, second);
        } else {
            const int relay = add_thread({});
            add_hop(first, relay);
            add_hop(relay, second);
        }
        add_second_access(when(guard_, {access((writers & second_writes) != 0)}));
        // The default schedule should find the accesses ordered, so the first thread tends to lead.
        if (dice_.chance(25)) {
            dice_.shuffle(threads_);
        }
        return words_.in_threads(threads_);
    }

private:
    static constexpr int first = 0;
    static constexpr int second = 1;
    static constexpr int first_writes = 1;
    static constexpr int second_writes = 2;
    static constexpr int most_threads = 5;

    void append(int thread, const Block& block) { threads_[thread] = threads_[thread] + block; }

    int add_thread(Block body) {
        threads_.push_back(std::move(body));
        return static_cast<int>(threads_.size()) - 1;
    }

    Statement access(bool writes) {
        const Order order = dice_.chance(10) ? Order::relaxed : Order::plain;
        return writes ? store(data_, words_.small(), order)
                      : load(words_.next_result(), data_, order);
    }

    Lvalue add_flag() { return words_.add_global({}); }

    static Block raise(const Lvalue& flag) { return {store(flag, constant(1), Order::relaxed)}; }

    Block await(const Lvalue& flag) {
        const Register seen = words_.scratch();
        return {repeat({load(seen, flag, Order::relaxed)}, is_zero(seen))};
    }

    void guard_by(Register condition) { guard_ = binary(Operator::both, guard_, read(condition)); }

    /// A checker has to make a thread wait at least once, and that run may well show the race. So
    /// the second thread often leaves out its access if it has had to wait.
    void add_await(int thread, const Lvalue& flag) {
        if (thread == second && dice_.chance(70)) {
            const Register in_time = words_.scratch();
            append(thread, {load(in_time, flag, Order::relaxed)});
            guard_by(in_time);
        }
        append(thread, await(flag));
    }

    /// Now and then a child makes it, and is joined in time or not.
    void add_first_access(const Statement& statement) {
        if (words_.has(Feature::rounds) || dice_.chance(85)) {
            append(first, {statement});
            return;
        }
        const Lvalue done = add_flag();
        const int child = words_.add_function({true, Block{statement} + raise(done)});
        append(first, Block{create(0, child)} + await(done));
        if (dice_.chance(50)) {
            append(first, {join(0)});
        } else {
            epilogue_ = {join(0)};
        }
    }

    /// Now and then a child makes it, which may have been created before the synchronisation.
    void add_second_access(const Statement& statement) {
        append(first, epilogue_);
        if (words_.has(Feature::rounds) || dice_.chance(85)) {
            append(second, {statement});
        } else if (dice_.chance(50)) {
            const int child = words_.add_function({true, statement.body});
            append(second, {when(guard_, {create(0, child), join(0)})});
        } else {
            const Lvalue go = add_flag();
            const int child = words_.add_function({true, await(go) + statement.body});
            threads_[second].insert(threads_[second].begin(), create(0, child));
            append(second, raise(go) + Block{join(0)});
        }
    }

    /// Orders the accesses unless the second thread gets here first.
    void add_cover() {
        const Block both = dice_.chance(60) ? touch(mutex_kind, last_mutex)
                                            : Block{update(no_register, add_flag(), Operator::add,
                                                           constant(1), Order::acq_rel)};
        append(first, both);
        append(second, both);
    }

    Statement attempt(Action action, Register got) {
        Statement statement = act(action, {}, got);
        statement.gives_up = action != Action::try_spin_lock && dice_.chance(25);
        return statement;
    }

    Link by_lock(const LockKind& sender, const LockKind& receiver) {
        Link link{touch(sender), touch(receiver)};
        if (dice_.chance(50)) {
            link.got = words_.scratch();
            link.receive = {attempt(receiver.try_lock, link.got),
                            when(read(link.got), {act(receiver.unlock)})};
            link.meddle = touch(sender);
        }
        if (dice_.chance(35)) {
            link.send = (dice_.chance(70) ? link.send : Block{}) + Block{act(sender.lock)};
            link.linger = {act(sender.unlock)};
        }
        return link;
    }

    Link by_mutex() { return by_lock(mutex_kind, mutex_kind); }
    Link by_spinlock() { return by_lock(spinlock_kind, spinlock_kind); }

    Link by_rwlock() {
        const LockKind sender = dice_.pick({reader_kind, writer_kind});
        return by_lock(sender, dice_.pick({reader_kind, writer_kind, writer_kind}));
    }

    Link by_semaphore() {
        words_.program.semaphore_start = dice_.below(2);
        Link link{{act(Action::post)}, {act(Action::take)}, {}, {act(Action::post)}};
        if (dice_.chance(50)) {
            link.got = words_.scratch();
            link.receive = {attempt(Action::try_take, link.got)};
            link.meddle = {act(dice_.pick({Action::take, Action::try_take, Action::post}))};
        }
        return link;
    }

    /// The signal orders nothing, but taking the mutex again may.
    Link by_condition() {
        const Block wake{act(dice_.pick({Action::signal, Action::broadcast}))};
        Statement sleep = act(Action::wait, {}, words_.scratch());
        sleep.gives_up = true;
        return {dice_.pick({wake, with_mutex(wake), touch(mutex_kind) + wake}),
                with_mutex({sleep}),
                {},
                wake,
                sleep.target};
    }

    /// Only who runs the routine is ordered before the others.
    Link by_once() {
        const Block call{words_.once({})};
        return {call, call, {}, call};
    }

    Statement some_write(const Lvalue& carrier, Order order) {
        return dice_.chance(50) ? store(carrier, words_.small(), order)
                                : update(no_register, carrier, Operator::add, constant(1), order);
    }

    /// A compare-and-swap that expects 0 fails once the sender has written.
    Block some_read(const Lvalue& carrier, Register got, Order order) {
        if (dice_.chance(60)) {
            return {load(got, carrier, order)};
        }
        if (dice_.chance(50)) {
            return {update(got, carrier, Operator::bit_or, constant(0), order)};
        }
        Statement exchange = update(no_register, carrier, Operator::replace, constant(4), order);
        exchange.action = Action::compare_exchange;
        exchange.other = got;
        exchange.failure_order = dice_.pick({order, Order::relaxed});
        return {assign(got, constant(dice_.below(2))), exchange};
    }

    Link by_atomic(Order releasing, Order acquiring) {
        const Lvalue carrier = add_flag();
        Link link{{some_write(carrier, releasing)}, {}};
        link.got = words_.scratch();
        link.receive = some_read(carrier, link.got, acquiring);
        link.meddle = {some_write(carrier, dice_.pick({Order::relaxed, Order::release}))};
        return link;
    }

    Link by_release_sequence() {
        const Order releasing = words_.store_order();
        return by_atomic(releasing, dice_.pick({Order::acquire, Order::acquire, Order::relaxed}));
    }

    Link by_fences() {
        const Order releasing = dice_.pick({Order::relaxed, Order::relaxed, Order::release});
        Link link =
            by_atomic(releasing, dice_.pick({Order::relaxed, Order::relaxed, Order::acquire}));
        const auto beside = [&](const Block& block, bool before) {
            const Block barrier{words_.some_fence()};
            return before ? barrier + block : block + barrier;
        };
        link.send = beside(link.send, dice_.chance(80));
        link.receive = beside(link.receive, dice_.chance(20));
        return link;
    }

    Link some_link() {
        static constexpr std::array kinds{&Handover::by_mutex,     &Handover::by_spinlock,
                                          &Handover::by_rwlock,    &Handover::by_semaphore,
                                          &Handover::by_condition, &Handover::by_once,
                                          &Handover::by_fences,    &Handover::by_release_sequence};
        return (this->*dice_.pick(kinds))();
    }

    /// The receiver goes on only after the sender, whether the link holds or not.
    void add_hop(int sender, int receiver) {
        Link link = some_link();
        // Fences synchronise through atomics, but not through calls.
        if (dice_.chance(25)) {
            link.send = Block{fence(Order::release)} + link.send;
            link.receive.push_back(fence(Order::acquire));
        }
        Lvalue flag = add_flag();
        // A link that is sent too early carries nothing.
        Block& body = threads_[sender];
        body.insert(dice_.chance(15) ? body.begin() : body.end(), link.send.begin(),
                    link.send.end());
        append(sender, raise(flag) + link.linger);
        if (!link.meddle.empty() && dice_.chance(55)) {
            const int meddler = add_thread(link.meddle);
            if (dice_.chance(40)) {
                const Block waiting = await(flag);
                flag = add_flag();
                threads_[meddler] = waiting + link.meddle + raise(flag);
            }
        }
        const bool early = dice_.chance(35);
        append(receiver, early ? link.receive : Block{});
        add_await(receiver, flag);
        append(receiver, early ? Block{} : link.receive);
        if (receiver == second && link.got != no_register && dice_.chance(50)) {
            guard_by(link.got);
        }
    }

    /// Those who sat out the last round often come first, so that nobody links the two.
    std::vector<int> choose_members(const std::vector<int>& before, int wanted) {
        std::vector<int> members(threads_.size());
        std::iota(members.begin(), members.end(), 0);
        dice_.shuffle(members);
        if (dice_.chance(75)) {
            std::erase_if(members,
                          [&](int thread) { return std::ranges::count(before, thread) != 0; });
            members.insert(members.end(), before.begin(), before.end());
        }
        if (std::erase(members, wanted) != 0) {
            members.insert(members.begin(), wanted);
        }
        members.resize(words_.program.barrier_count);
        return members;
    }

    /// More threads than the barrier counts. Flags say who meets whom, or the schedule does.
    void add_rounds() {
        const int size = words_.program.barrier_count = dice_.pick({1, 2, 2, 2, 2});
        threads_.resize(size + dice_.pick({1, 2, 2, 2}));
        const int rounds = dice_.pick({2, 2, 2, 3});
        const bool sequenced = dice_.chance(80);
        std::vector<int> before;
        for (int round = 0; round < rounds; ++round) {
            const std::vector<int> members = choose_members(before, round == 0            ? first
                                                                    : round + 1 == rounds ? second
                                                                                          : -1);
            const Lvalue over = add_flag();
            if (sequenced && round > 0) {
                append(dice_.pick(before), raise(over));
            }
            for (const int member : members) {
                if (sequenced && round > 0 && std::ranges::count(before, member) == 0) {
                    add_await(member, over);
                }
                append(member, {act(Action::barrier)});
            }
            before = members;
        }
        if (!sequenced) {
            const Lvalue past = add_flag();
            append(first, raise(past));
            add_await(second, past);
        }
    }

    Vocabulary words_;
    Dice& dice_;
    Lvalue data_;
    std::vector<Block> threads_;
    /// What the first thread does last.
    Block epilogue_;
    /// Whether the second thread makes its access.
    Expression guard_ = constant(1);
};

}  // namespace

Program generate_handover(Dice& dice, const Style& style) {
    return Handover(dice, style).generate();
}

}  // namespace plait::differential
