// The monitor and the causal check against a checker that tries every permutation of every
// subset of a history's calls. It knows only the random machine that the serial histories come
// from.
#include "runtime/linearizability/monitor.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <random>
#include <set>

#include "runtime/linearizability/causal_check.hpp"

namespace plait::linearizability {
namespace {

constexpr std::size_t any_size = 1 << 24;
constexpr unsigned call_kinds = 3;
/// The machines return the first three; the last is a result that no serial run has.
constexpr std::array<std::int64_t, 4> possible_results{-7, 0, 5, 99};

/// A sequential structure with a few states, whose calls may block or have several outcomes.
struct RandomMachine {
    struct Behaviour {
        std::vector<std::pair<std::int64_t, unsigned>> outcomes;
        bool blocks = false;
    };

    std::vector<std::array<Behaviour, call_kinds>> states;

    explicit RandomMachine(std::mt19937& dice) : states(2 + dice() % 4) {
        for (auto& state : states) {
            for (Behaviour& behaviour : state) {
                const unsigned roll = dice() % 10;
                behaviour.blocks = roll < 2;
                for (unsigned count = roll == 0 ? 0 : roll == 9 ? 2 : 1; count > 0; --count) {
                    behaviour.outcomes.emplace_back(possible_results[dice() % 3],
                                                    dice() % states.size());
                }
            }
        }
    }
};

Plan random_plan(std::mt19937& dice) {
    Plan plan;
    for (unsigned kind = 0; kind < call_kinds; ++kind) {
        plan.id_of({kind});
    }
    plan.menus.resize(2 + dice() % 2);
    for (std::vector<Menu>& menus : plan.menus) {
        menus.resize(dice() % 8 == 0 ? dice() % 2 : 2);
        for (Menu& menu : menus) {
            menu = {0, 1, 2};
            std::ranges::shuffle(menu, dice);
            menu.resize(1 + dice() % 2);
        }
    }
    return plan;
}

void add_serial_runs(const RandomMachine& machine, const CallSequences& sequences, unsigned state,
                     std::uint32_t stage, std::uint32_t node, SerialHistories& histories) {
    for (const auto& [call, next_stage] : sequences.after(stage)) {
        const RandomMachine::Behaviour& behaviour = machine.states[state][call];
        if (behaviour.blocks) {
            histories.nodes[node].waiting.push_back(call);
        }
        for (const auto& [result, next] : behaviour.outcomes) {
            add_serial_runs(machine, sequences, next, next_stage,
                            histories.extend(node, call, result), histories);
        }
    }
}

struct MadeCall {
    unsigned caller;
    unsigned choice;
    CallId call;
    std::optional<std::int64_t> result = {};
    /// Indices of the calls that come before it.
    std::set<std::size_t> follows = {};
};

using History = std::vector<MadeCall>;

/// The states that the machine can be in after the calls in this order.
std::set<unsigned> states_after(const RandomMachine& machine, const History& history,
                                const std::vector<std::size_t>& order) {
    std::set<unsigned> states{0};
    std::set<std::size_t> placed;
    for (const std::size_t index : order) {
        const MadeCall& made = history[index];
        std::set<unsigned> next;
        for (const unsigned state : states) {
            for (const auto& [result, target] : machine.states[state][made.call].outcomes) {
                if (made.result.value_or(result) == result &&
                    std::ranges::includes(placed, made.follows)) {
                    next.insert(target);
                }
            }
        }
        states = next;
        placed.insert(index);
    }
    return states;
}

/// Whether `accepts` the states after some order of the returned calls and any pending ones.
bool any_order(const RandomMachine& machine, const History& history, bool takes_pending,
               const std::function<bool(const std::set<unsigned>&)>& accepts) {
    for (unsigned subset = 0; subset < 1U << history.size(); ++subset) {
        std::vector<std::size_t> order;
        bool is_allowed = true;
        for (std::size_t index = 0; index < history.size(); ++index) {
            const bool is_in = (subset >> index & 1) != 0;
            is_allowed &= history[index].result ? is_in : takes_pending || !is_in;
            if (is_in) {
                order.push_back(index);
            }
        }
        for (bool has_more = is_allowed; has_more;
             has_more = std::ranges::next_permutation(order).found) {
            if (const std::set<unsigned> states = states_after(machine, history, order);
                !states.empty() && accepts(states)) {
                return true;
            }
        }
    }
    return false;
}

bool is_linearizable(const RandomMachine& machine, const History& history) {
    return any_order(machine, history, true, [](const auto&) { return true; });
}

bool may_all_wait(const RandomMachine& machine, const History& history) {
    return any_order(machine, history, false, [&](const std::set<unsigned>& states) {
        return std::ranges::all_of(history, [&](const MadeCall& made) {
            return made.result || std::ranges::any_of(states, [&](unsigned state) {
                       return machine.states[state][made.call].blocks;
                   });
        });
    });
}

struct PlainWords {
    using Word = std::uint64_t;

    const std::vector<std::uint32_t>& table;

    static Word constant(Word number) { return number; }
    Word next(Word state, Word column) const { return table.at(state + column); }
    static Word either(Word first, Word second) { return first | second; }
    static Word unless_beyond(Word state, Word follows, unsigned caller, unsigned count) {
        return count_for(static_cast<CallCounts>(follows), caller) <= count ? state : 0;
    }
};

class RandomTest {
public:
    explicit RandomTest(unsigned seed) : dice_(seed), machine_(dice_), plan_(random_plan(dice_)) {
        SerialHistories histories;
        add_serial_runs(machine_, CallSequences(plan_, any_size), 0, 0, 0, histories);
        specification_ = specify(plan_, histories, any_size).value();
        monitor_ = build_monitor(specification_, any_size).value();
    }

    /// Compares the judgements after each event of a random history.
    void watch_history(std::map<Judgement, unsigned>& tally) {
        History history;
        std::uint32_t state = monitor_.start;
        for (Judgement expected = judge(history);; expected = judge(history)) {
            ASSERT_EQ(static_cast<Judgement>(monitor_.table[state]), expected);
            ++tally[expected];
            if (expected == Judgement::finished || expected == Judgement::not_linearizable) {
                return;
            }
            state = monitor_.table[state + add_event(history)];
        }
    }

    /// Compares the verdicts on a whole history, of whose order in time a random part counts.
    void check_causal_history(std::map<bool, unsigned>& tally) {
        History history;
        while (!is_finished(history)) {
            add_event(history);
        }
        CausalCheck<PlainWords>::History outcomes(plan_.callers());
        for (MadeCall& made : history) {
            std::erase_if(made.follows, [&](std::size_t earlier) {
                return history[earlier].caller != made.caller && dice_() % 3 != 0;
            });
            outcomes[made.caller].push_back(
                {specification_.column(made.caller, made.choice, number_of(*made.result)),
                 counts_of(history, made.follows)});
        }
        const bool expected = is_linearizable(machine_, history);
        const PlainWords words{specification_.table};
        ASSERT_EQ(CausalCheck(specification_, outcomes, words).run() != 0, expected);
        ++tally[expected];
    }

private:
    static CallCounts counts_of(const History& history, const std::set<std::size_t>& calls) {
        CallCounts made = 0;
        CallCounts counts = 0;
        for (std::size_t index = 0; index < history.size(); ++index) {
            const unsigned caller = history[index].caller;
            made += one_call_of(caller);
            if (calls.contains(index)) {
                counts +=
                    (count_for(made, caller) - count_for(counts, caller)) * one_call_of(caller);
            }
        }
        return counts;
    }

    std::size_t calls_left(const History& history, unsigned caller) const {
        return plan_.menus[caller].size() - std::ranges::count(history, caller, &MadeCall::caller);
    }

    static History::iterator pending_call(History& history, unsigned caller) {
        return std::ranges::find_if(
            history, [&](const MadeCall& made) { return made.caller == caller && !made.result; });
    }

    bool can_begin(History& history) const {
        for (unsigned caller = 0; caller < plan_.callers(); ++caller) {
            if (calls_left(history, caller) > 0 && pending_call(history, caller) == history.end()) {
                return true;
            }
        }
        return false;
    }

    bool is_finished(History& history) const {
        return !can_begin(history) &&
               std::ranges::all_of(history, [](const MadeCall& made) { return !!made.result; });
    }

    Judgement judge(History& history) const {
        return !is_linearizable(machine_, history) ? Judgement::not_linearizable
               : is_finished(history)              ? Judgement::finished
               : !can_begin(history) && may_all_wait(machine_, history) ? Judgement::may_wait
                                                                        : Judgement::open;
    }

    unsigned number_of(std::int64_t result) const {
        const auto found = std::ranges::find(specification_.results, result);
        return found == specification_.results.end() ? 0
                                                     : found - specification_.results.begin() + 1;
    }

    /// Returns the monitor's column for it. Most results are right, so that histories get long.
    unsigned add_event(History& history) {
        while (true) {
            const unsigned caller = dice_() % plan_.callers();
            if (const auto pending = pending_call(history, caller); pending != history.end()) {
                for (unsigned tries = dice_() % 8 == 0 ? 1 : 6; tries > 0; --tries) {
                    pending->result = possible_results[dice_() % possible_results.size()];
                    if (is_linearizable(machine_, history)) {
                        break;
                    }
                }
                return monitor_.column(caller, number_of(*pending->result));
            }
            if (const std::size_t left = calls_left(history, caller); left > 0) {
                const Menu& menu = plan_.menus[caller].end()[-static_cast<std::ptrdiff_t>(left)];
                const unsigned choice = dice_() % menu.size();
                MadeCall made{caller, choice, menu[choice]};
                for (std::size_t index = 0; index < history.size(); ++index) {
                    if (history[index].result) {
                        made.follows.insert(index);
                    }
                }
                history.push_back(made);
                return monitor_.column(caller, choice);
            }
        }
    }

    std::mt19937 dice_;
    RandomMachine machine_;
    Plan plan_;
    Specification specification_;
    Monitor monitor_;
};

constexpr unsigned random_tests = 150;

TEST(Monitor, AgreesWithBruteForceAfterEachEvent) {
    std::map<Judgement, unsigned> tally;
    for (unsigned seed = 0; seed < random_tests && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        RandomTest test(seed);
        for (int history = 0; history < 12; ++history) {
            test.watch_history(tally);
        }
    }
    for (const Judgement judgement :
         {Judgement::not_linearizable, Judgement::open, Judgement::finished, Judgement::may_wait}) {
        EXPECT_GT(tally[judgement], 100U) << static_cast<int>(judgement);
    }
}

TEST(CausalCheck, AgreesWithBruteForce) {
    std::map<bool, unsigned> tally;
    for (unsigned seed = 0; seed < random_tests && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        RandomTest test(seed);
        for (int history = 0; history < 4; ++history) {
            test.check_causal_history(tally);
        }
    }
    EXPECT_GT(tally[false], 100U);
    EXPECT_GT(tally[true], 100U);
}

TEST(CallSequences, CountsEachSequenceOnceWhoeverMakesIt) {
    const Plan alike{.calls = {{0}, {1}}, .menus = {{{0, 1}, {0, 1}}, {{0, 1}, {0, 1}}}};
    EXPECT_EQ(CallSequences(alike, any_size).count(), 16U);
    EXPECT_GT(CallSequences(alike, 10).count(), 10U);
    const Plan roles{.calls = {{0}, {1}}, .menus = {{{0}, {0}}, {{1}, {1}}}};
    EXPECT_EQ(CallSequences(roles, any_size).count(), 6U);
    EXPECT_EQ(count_orders(roles, any_size), 6U);
}

}  // namespace
}  // namespace plait::linearizability
