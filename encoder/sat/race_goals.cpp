#include "encoder/sat/formula.hpp"

namespace plait::encoder {

namespace {

/// That one step of `firsts` and a step of `seconds` in another thread are both next.
template <class First, class Second>
Literal both_next(Formula& formula, const RaceGoal& race, First is_first, Second is_second) {
    solver::Gates& gates = formula.gates;
    std::map<ThreadId, std::array<std::vector<Literal>, 2>> by_thread;
    for (const RaceGoal::Side& side : race.sides) {
        auto& [firsts, seconds] = by_thread[side.step.thread];
        firsts.push_back(is_first(side) ? formula[side.step].next : never);
        seconds.push_back(is_second(side) ? formula[side.step].next : never);
    }
    // Running disjunctions over the threads so far keep this linear.
    Literal earlier_first = never;
    Literal earlier_second = never;
    std::vector<Literal> pairs;
    for (const auto& [thread, steps] : by_thread) {
        const Literal first = gates.any(steps[0]);
        const Literal second = gates.any(steps[1]);
        pairs.insert(pairs.end(),
                     {gates.both(first, earlier_second), gates.both(second, earlier_first)});
        earlier_first = gates.either(earlier_first, first);
        earlier_second = gates.either(earlier_second, second);
    }
    return gates.any(std::move(pairs));
}

}  // namespace

void encode_races(Formula& formula) {
    using Side = RaceGoal::Side;
    for (const RaceGoal& race : formula.problem.races) {
        const Literal plain_write = both_next(
            formula, race, [](const Side& side) { return side.writes && side.plain; },
            [](const Side&) { return true; });
        const Literal atomic_write = both_next(
            formula, race, [](const Side& side) { return side.writes && !side.plain; },
            [](const Side& side) { return side.plain; });
        formula.goals[race.goal] = formula.gates.either(plain_write, atomic_write);
    }
}

}  // namespace plait::encoder
