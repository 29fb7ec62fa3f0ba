#include "tests/differential/rc11/weak_shapes.hpp"

#include <algorithm>
#include <map>

#include "tests/differential/rc11/catalogue.hpp"

namespace plait::differential::rc11 {
namespace {

constexpr std::size_t most_threads = 4;

bool only_loads(Verb verb) {
    return verb == Verb::load || verb == Verb::spin_until || verb == Verb::spin_while ||
           verb == Verb::poll || verb == Verb::busy_poll || verb == Verb::spin_toggling ||
           verb == Verb::get;
}

bool only_stores(Verb verb) {
    return verb == Verb::store || verb == Verb::publish;
}

bool always_writes(Verb verb) {
    return verb == Verb::store || verb == Verb::add || verb == Verb::exchange;
}

class Shaper {
public:
    explicit Shaper(Dice& dice)
        : dice_(dice),
          seq_cst_share_(dice.pick({0, 0, 30, 60, 85})),
          relaxed_share_(dice.pick({15, 50, 90})),
          fence_share_(dice.pick({0, 0, 40, 90})) {}

    Litmus generate() {
        const int kind = dice_.below(100);
        if (kind < 60) {
            litmus_ = parse_litmus(dice_.pick(catalogue()).text);
        } else if (kind < 88) {
            add_cycle();
        } else {
            add_random_threads();
        }
        for (int changes = dice_.pick({1, 1, 2, 2, 3, 4}); changes > 0; --changes) {
            change();
        }
        observe_contested_variables();
        litmus_.returns_results = dice_.chance(60);
        litmus_.main_is_last_thread = dice_.chance(20);
        litmus_.weak_failures = dice_.chance(8);
        return litmus_;
    }

private:
    Order order_for(Verb verb) {
        if (dice_.chance(verb == Verb::fence ? 60 : seq_cst_share_)) {
            return Order::seq_cst;
        }
        if (verb != Verb::fence && dice_.chance(relaxed_share_)) {
            return Order::relaxed;
        }
        return only_loads(verb)    ? Order::acquire
               : only_stores(verb) ? Order::release
                                   : dice_.pick({Order::acquire, Order::release, Order::acq_rel});
    }

    Step step_of(Verb verb, char object = 0, Value value = 0, Value desired = 0) {
        const Order order = order_for(verb);
        return {verb, object, value, desired, order, order_for(Verb::load)};
    }

    Step load_of(char object) { return step_of(Verb::load, object); }
    Step store_to(char object) { return step_of(Verb::store, object, ++stores_[object]); }
    char some_variable() { return dice_.pick({'x', 'x', 'y', 'y', 'z'}); }

    Step some_access() {
        const char object = some_variable();
        const Verb verb =
            dice_.pick({Verb::load, Verb::load, Verb::load, Verb::store, Verb::store, Verb::store,
                        Verb::add, Verb::exchange, Verb::compare_exchange});
        const Value value = dice_.between(verb == Verb::compare_exchange ? 0 : 1, 2);
        return step_of(verb, object, value, dice_.between(1, 3));
    }

    /// Each thread's last access conflicts with the next thread's first, as in the cycles of diy
    /// (Alglave, Maranget, Sarkar and Sewell, CAV 2010). Two loads get a store to come between.
    void add_cycle() {
        const int length = dice_.pick({2, 2, 3, 3, 3, 4});
        std::vector<Steps>& threads = litmus_.threads;
        threads.resize(length);
        std::vector<Step> last_steps;
        for (int thread = 0; thread < length; ++thread) {
            const char object = dice_.chance(80) ? "xyz"[thread % 3] : some_variable();
            const bool first_loads = dice_.chance(40);
            last_steps.push_back(first_loads ? load_of(object) : store_to(object));
            const bool has_room = threads.size() < most_threads;
            const bool second_loads = dice_.chance(first_loads ? (has_room ? 25 : 0) : 65);
            if (second_loads && has_room && (first_loads || dice_.chance(15))) {
                threads.push_back({store_to(object)});
            }
            threads[(thread + 1) % length] = {second_loads ? load_of(object) : store_to(object)};
        }
        for (int thread = 0; thread < length; ++thread) {
            if (dice_.chance(fence_share_)) {
                threads[thread].push_back(step_of(Verb::fence));
            }
            threads[thread].push_back(last_steps[thread]);
        }
    }

    void add_random_threads() {
        litmus_.threads.resize(dice_.pick({2, 2, 3}));
        for (Steps& steps : litmus_.threads) {
            for (int count = dice_.between(2, 6 - std::ssize(litmus_.threads)); count > 0;
                 --count) {
                steps.push_back(dice_.chance(fence_share_ / 4) ? step_of(Verb::fence)
                                                               : some_access());
            }
        }
    }

    void change() {
        Steps& steps = litmus_.threads[dice_.below(litmus_.threads.size())];
        Step& step = steps[dice_.below(steps.size())];
        const auto insert = [&](const Step& added) {
            steps.insert(steps.begin() + dice_.below(steps.size() + 1), added);
        };
        switch (dice_.below(16)) {
            case 0:
            case 1:
            case 2:
                seq_cst_share_ = 33;
                step = step_of(step.verb, step.object, step.value, step.desired);
                break;
            case 3:
            case 4:
            case 5: change_verb(step); break;
            case 6: insert(step_of(Verb::fence)); break;
            case 7:
            case 8: insert(some_access()); break;
            case 9: insert({Verb::guard, 0, static_cast<Value>(dice_.pick({0, 1, 1}))}); break;
            case 10: add_sections(); break;
            case 11: add_plain_data(); break;
            case 12: merge_values(); break;
            case 13: move_order_to_fence(steps, &step - steps.data()); break;
            case 14:
                if (dice_.chance(50)) {
                    insert({Verb::fork});
                } else if (step.verb == Verb::load || step.verb == Verb::store) {
                    step.order = Order::plain;
                }
                break;
            default:
                if (litmus_.threads.size() < most_threads) {
                    litmus_.threads.push_back({some_access()});
                }
        }
    }

    /// The access keeps its part in the shape, but takes it in another way.
    void change_verb(Step& step) {
        if (step.order == Order::plain) {
            return;
        }
        if (step.verb == Verb::store) {
            step.verb = dice_.pick({Verb::exchange, Verb::exchange, Verb::add, Verb::increment,
                                    Verb::compare_exchange});
            if (step.verb == Verb::compare_exchange) {
                step.desired = std::exchange(step.value, dice_.chance(70) ? 0 : 1);
            }
        } else if (step.verb == Verb::load) {
            step.verb = dice_.pick({Verb::spin_until, Verb::spin_while, Verb::spin_while, Verb::add,
                                    Verb::compare_exchange, Verb::compare_exchange, Verb::poll});
            step.value = step.verb == Verb::spin_until || step.verb == Verb::poll ? 1 : 0;
            if (dice_.chance(15)) {
                step.verb = dice_.pick({Verb::busy_poll, Verb::spin_toggling});
                step.value = 1;
            } else if (step.verb == Verb::compare_exchange) {
                step.value = dice_.pick({0, 1, 7});
                step.desired = dice_.between(1, 3);
                step.failure_order = dice_.chance(70) ? step.order : Order::relaxed;
            }
        }
    }

    void add_sections() {
        const std::string_view locks = dice_.pick({"m", "m", "m", "mn", "s", "rw"});
        const int try_share = dice_.pick({0, 0, 50});
        for (Steps& steps : litmus_.threads) {
            if (dice_.chance(25)) {
                continue;
            }
            const char lock = dice_.pick(locks);
            const int first = dice_.below(steps.size() + 1);
            const int last = dice_.between(first, static_cast<int>(steps.size()));
            const Verb verb = dice_.chance(try_share)
                                  ? dice_.pick({Verb::try_lock, Verb::try_lock, Verb::spin_try})
                                  : Verb::lock;
            steps.insert(steps.begin() + last, {Verb::unlock, lock});
            steps.insert(steps.begin() + first, {verb, lock});
        }
    }

    /// It races unless the last result of one thread puts that after the start of another.
    void add_plain_data() {
        const int count = static_cast<int>(litmus_.threads.size());
        const int writer = dice_.below(count);
        Steps& source = litmus_.threads[writer];
        source.insert(source.begin(), {Verb::store, 'e', 1, 0, Order::plain});
        Steps& sink = litmus_.threads[(writer + dice_.between(1, count - 1)) % count];
        sink.push_back({Verb::guard, 0, static_cast<Value>(dice_.pick({1, 1, 2}))});
        sink.push_back({dice_.chance(75) ? Verb::load : Verb::store, 'e', 2, 0, Order::plain});
    }

    /// So that a value does not tell which store was read.
    void merge_values() {
        const char object = some_variable();
        const Value value = dice_.chance(75) ? 1 : 0;
        Steps& steps = litmus_.threads[dice_.below(litmus_.threads.size())];
        steps.insert(steps.begin() + dice_.below(steps.size() + 1),
                     step_of(Verb::store, object, value));
        for (Steps& thread : litmus_.threads) {
            for (Step& step : thread) {
                if (step.verb == Verb::store && step.object == object && step.value > 1) {
                    step.value = dice_.chance(70) ? 1 : step.value;
                }
            }
        }
    }

    void move_order_to_fence(Steps& steps, std::size_t position) {
        const Step step = steps[position];
        if (step.order <= Order::relaxed || !(only_loads(step.verb) || only_stores(step.verb))) {
            return;
        }
        steps[position].order = Order::relaxed;
        const bool goes_after =
            step.order == Order::seq_cst ? dice_.chance(50) : only_loads(step.verb);
        steps.insert(steps.begin() + position + (goes_after ? 1 : 0),
                     {.verb = Verb::fence, .order = step.order});
    }

    /// Their last values show the coherence order.
    void observe_contested_variables() {
        std::map<char, int> writes;
        for (const Steps& steps : litmus_.threads) {
            for (const Step& step : steps) {
                writes[step.object] += always_writes(step.verb) ? 1 : 0;
            }
        }
        for (const auto& [object, count] : writes) {
            if (count > 1 && std::ranges::count(litmus_.finally, object, &Step::object) == 0 &&
                dice_.chance(70)) {
                litmus_.finally.push_back({Verb::load, object});
            }
        }
    }

    Dice& dice_;
    // In percent.
    int seq_cst_share_;
    int relaxed_share_;
    int fence_share_;
    Litmus litmus_;
    std::map<char, Value> stores_;
};

}  // namespace

Litmus generate_litmus(Dice& dice) {
    return Shaper(dice).generate();
}

}  // namespace plait::differential::rc11
