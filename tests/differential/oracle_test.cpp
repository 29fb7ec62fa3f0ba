#include "tests/differential/oracle.hpp"

#include <gtest/gtest.h>

#include "tests/differential/comparison.hpp"
#include "tests/differential/lap_work.hpp"
#include "tests/differential/printer.hpp"
#include "tests/differential/shrinker.hpp"

namespace plait::differential {
namespace {

using Kinds = std::set<std::string>;
using enum Order;

constexpr Register a = 4;
constexpr Register b = 5;
const Lvalue x{0};
const Lvalue y{1};
const Lvalue mailbox{2};
const Lvalue pointee{.pointer = 0};

Statement set(const Lvalue& lvalue, Value value = 1, Order order = relaxed) {
    return store(lvalue, constant(value), order);
}

Statement get(Register target, const Lvalue& lvalue, Order order = relaxed) {
    return load(target, lvalue, order);
}

/// The outcome has 10 * a + b for each thread.
Program in_parallel(const std::vector<Block>& threads) {
    Program program{.globals = {{Shape::integer}, {Shape::integer}, {Shape::pointer, 8}},
                    .functions = {{}}};
    const Expression result =
        binary(Operator::add, binary(Operator::multiply, read(a), constant(10)), read(b));
    Block creations;
    Block joins;
    for (const Block& body : threads) {
        const int number = static_cast<int>(program.functions.size());
        program.functions.push_back({true, body + Block{act(Action::give_back, result)}});
        creations.push_back(create(number, number));
        joins.push_back(join(number, program.observed.emplace_back(b + number)));
    }
    program.functions.front().body = creations + joins;
    return program;
}

Truth truth_of(const std::vector<Block>& threads, Model model = Model::sc) {
    return enumerate(in_parallel(threads), model, true).value();
}

/// Which models allow the outcome.
Kinds allowing(const std::vector<Block>& threads, const Outcome& outcome) {
    Kinds models;
    for (const Model model : {Model::sc, Model::tso}) {
        if (truth_of(threads, model).outcomes.contains(outcome)) {
            models.insert(name_of(model));
        }
    }
    return models;
}

std::vector<Block> store_buffering(const Block& between = {}, Order order = relaxed) {
    return {Block{set(x, 1, order)} + between + Block{get(b, y)},
            Block{set(y, 1, order)} + between + Block{get(b, x)}};
}

TEST(Oracle, StoreBuffering) {
    EXPECT_EQ(truth_of(store_buffering()).outcomes, (std::set<Outcome>{{0, 1}, {1, 0}, {1, 1}}));
    EXPECT_EQ(allowing(store_buffering(), {0, 0}), Kinds{"tso"});
    EXPECT_EQ(allowing(store_buffering({fence(acq_rel)}), {0, 0}), Kinds{"tso"});
    EXPECT_EQ(allowing(store_buffering({fence(seq_cst)}), {0, 0}), Kinds{});
    EXPECT_EQ(allowing(store_buffering({}, seq_cst), {0, 0}), Kinds{});
}

TEST(Oracle, CallsWithNothingToDoAreNoFences) {
    const auto allowing_both_to_miss = [](const Block& before, const Block& call) {
        return allowing(
            {before + Block{set(x)} + call + Block{get(b, y)}, {set(y, 1, seq_cst), get(b, x)}},
            {0, 0});
    };
    const Kinds tso{"tso"};
    Statement timed_take = act(Action::try_take);
    timed_take.gives_up = true;
    EXPECT_EQ(allowing_both_to_miss({}, {act(Action::signal)}), tso);
    EXPECT_EQ(allowing_both_to_miss({}, {act(Action::try_take)}), tso);
    EXPECT_EQ(allowing_both_to_miss({}, {timed_take}), Kinds{});
    EXPECT_EQ(allowing_both_to_miss({act(Action::post)}, {act(Action::try_take)}), Kinds{});
    EXPECT_EQ(allowing_both_to_miss({act(Action::read_lock)}, {act(Action::try_write_lock)}), tso);
    EXPECT_EQ(allowing_both_to_miss({act(Action::read_lock)}, {act(Action::try_read_lock)}),
              Kinds{});
    EXPECT_EQ(allowing_both_to_miss({act(Action::lock)}, {act(Action::unlock)}), Kinds{});
    EXPECT_EQ(allowing_both_to_miss({act(Action::spin_lock)}, {act(Action::spin_unlock)}), tso);
}

TEST(Oracle, ASpinlockIsGivenBackThroughTheBuffer) {
    const Statement lock = act(Action::spin_lock);
    const Statement unlock = act(Action::spin_unlock);
    EXPECT_EQ(allowing({{lock, unlock, get(b, y)},
                        {set(y), act(Action::try_spin_lock, {}, b), when(read(b), {unlock})}},
                       {0, 0}),
              Kinds{"tso"});
    const Block section{lock, get(b, x, plain), set(x, 1, plain), unlock};
    const Truth exclusive = truth_of({section, section}, Model::tso);
    EXPECT_EQ(exclusive.outcomes, (std::set<Outcome>{{0, 1}, {1, 0}}));
    EXPECT_EQ(exclusive.violations, Kinds{});
}

TEST(Oracle, ABarrierOrdersOnlyTheMembersOfARound) {
    const Statement meet = act(Action::barrier);
    const Statement await = repeat({get(a, y)}, is_zero(a));
    const auto violations_of = [](const std::vector<Block>& threads) {
        Program program = in_parallel(threads);
        program.barrier_count = 2;
        return enumerate(program, Model::sc, true).value().violations;
    };
    const Block writer{set(x, 1, plain), meet, set(y)};
    const Block reader{await, meet, get(b, x, plain)};
    EXPECT_EQ(violations_of({writer, {meet, meet}, reader}), Kinds{});
    EXPECT_EQ(violations_of({writer, {meet}, reader, {await, meet}}), Kinds{"data-race"});
}

TEST(Oracle, OnceOrdersOnlyItsRoutine) {
    const Statement once{.action = Action::once, .link = 3};
    const auto violations_of = [&](const Block& before, const Block& routine) {
        Program program = in_parallel(
            {before + Block{once, set(y)}, {get(a, y), once, when(read(a), {get(b, x, plain)})}});
        program.functions.push_back({.body = routine});
        return enumerate(program, Model::tso, true).value().violations;
    };
    EXPECT_EQ(violations_of({}, {set(x, 1, plain)}), Kinds{});
    EXPECT_EQ(violations_of({once, set(x, 1, plain)}, {}), Kinds{"data-race"});
}

TEST(Oracle, TsoKeepsTheOtherOrders) {
    const std::vector<Block> message_passing{{set(x), set(y)}, {get(a, y), get(b, x)}};
    EXPECT_EQ(allowing(message_passing, {0, 10}), Kinds{});
    EXPECT_EQ(allowing(message_passing, {0, 1}), (Kinds{"sc", "tso"}));
    const std::vector<Block> load_buffering{{get(b, x), set(y)}, {get(b, y), set(x)}};
    EXPECT_EQ(allowing(load_buffering, {1, 1}), Kinds{});
    const std::vector<Block> iriw{
        {set(x)}, {set(y)}, {get(a, x), get(b, y)}, {get(a, y), get(b, x)}};
    EXPECT_EQ(allowing(iriw, {0, 0, 10, 10}), Kinds{});
    EXPECT_EQ(truth_of(iriw, Model::tso).outcomes.size(), 15U);
}

TEST(Oracle, ForwardsTheNewestOwnStore) {
    const std::vector<Block> early{{set(x), get(a, x), get(b, y)}, {set(y), get(a, y), get(b, x)}};
    EXPECT_EQ(allowing(early, {10, 10}), Kinds{"tso"});
    EXPECT_EQ(truth_of({{set(x, 1), set(x, 2), get(b, x)}}, Model::tso).outcomes,
              std::set<Outcome>{{2}});
}

TEST(Oracle, OverlaysAreLittleEndian) {
    Program program = in_parallel({{set({0, constant(0), 4}, 0x04030201), set({0, constant(3)}, 9),
                                    get(b, {0, constant(1), 2})}});
    program.globals.front() = {Shape::overlay, 1, 4};
    EXPECT_EQ(enumerate(program, Model::tso, true)->outcomes, std::set<Outcome>{{0x0903}});
}

TEST(Oracle, OrdersDecideRaces) {
    const auto publish = [](const Block& raise, const Block& look, const Block& third = {}) {
        return truth_of({Block{set(x, 1, plain)} + raise,
                         look + Block{when(binary(Operator::bit_and, read(a), constant(1)),
                                           {get(b, x, plain)})},
                         third});
    };
    const Block releasing{set(y, 1, release)};
    const Block acquiring{get(a, y, acquire)};
    const Kinds race{"data-race"};
    EXPECT_EQ(publish(releasing, acquiring).violations, Kinds{});
    EXPECT_EQ(publish({set(y)}, acquiring).violations, race);
    EXPECT_EQ(publish(releasing, {get(a, y)}).violations, race);
    EXPECT_EQ(publish({fence(release), set(y)}, {get(a, y), fence(acquire)}).violations, Kinds{});
    const Block continuing{update(a, y, Operator::add, constant(2), relaxed)};
    EXPECT_EQ(publish(releasing, acquiring, continuing).violations, Kinds{});
    const Block breaking{get(a, y), when(read(a), {set(y, 3)})};
    EXPECT_EQ(publish(releasing, acquiring, breaking).violations, race);
    const Truth own_later_store = publish(releasing + Block{set(y, 3)}, acquiring);
    EXPECT_EQ(own_later_store.violations, Kinds{});
    EXPECT_EQ(own_later_store.arguable, race);
}

TEST(Oracle, FindsThreadsThatCannotGoOn) {
    const Statement first = act(Action::lock, constant(0));
    const Statement second = act(Action::lock, constant(1));
    const Block unlocks{act(Action::unlock, constant(0)), act(Action::unlock, constant(1))};
    EXPECT_EQ(truth_of({Block{first, second} + unlocks, Block{second, first} + unlocks}).violations,
              Kinds{"deadlock"});
    EXPECT_EQ(truth_of({unlocks}).violations, Kinds{"lock-misuse"});

    const Statement wait = repeat({get(a, x)}, binary(Operator::equal, read(a), constant(0)));
    EXPECT_EQ(truth_of({{wait}, {set(x)}}, Model::tso).violations, Kinds{});
    EXPECT_EQ(truth_of({{wait}, {set(x), set(x, 0)}}).violations, Kinds{"livelock"});
    EXPECT_EQ(truth_of({{wait}, {act(Action::assume)}}).violations, Kinds{});
    Statement restless = wait;
    restless.body = restless.body + Block{set(y, 1), set(y, 0)};
    EXPECT_FALSE(truth_of({{wait}, {set(x)}}).endless.changes);
    EXPECT_TRUE(truth_of({{restless}, {set(x)}}).endless.changes);
}

Statement until_x(const Block& lap) {
    return repeat(lap + Block{get(a, x)}, is_zero(a));
}

const Statement flip_y = update(no_register, y, Operator::bit_xor, constant(1), relaxed);

TEST(Cycles, OfAnyLengthAreLivelocks) {
    const Statement advance = assign(
        b, binary(Operator::remainder, binary(Operator::add, read(b), constant(1)), constant(3)));
    EXPECT_EQ(truth_of({{until_x({advance, flip_y})}}).violations, Kinds{"livelock"});
    const Truth released = truth_of({{until_x({advance})}, {set(x)}});
    EXPECT_EQ(released.violations, Kinds{});
    EXPECT_EQ(released.outcomes, (std::set<Outcome>{{10, 0}, {11, 0}, {12, 0}}));
    EXPECT_TRUE(released.endless.changes);
    EXPECT_FALSE(released.endless.grows);
}

TEST(Cycles, ThatThreadsCanLeaveAreNoLivelocks) {
    const Statement subtract = update(no_register, x, Operator::subtract, constant(1), relaxed);
    const Statement enter = repeat(
        {update(a, x, Operator::add, constant(1), relaxed), when(read(a), {subtract})}, read(a));
    EXPECT_EQ(truth_of({{enter, subtract}, {enter, subtract}, {enter, subtract}}).violations,
              Kinds{});
    EXPECT_EQ(truth_of({{enter}, {enter}}).violations, Kinds{"livelock"});
}

TEST(Cycles, BesideABlockedThreadAreLivelocks) {
    EXPECT_EQ(truth_of({{until_x({flip_y})}, {act(Action::take), set(x)}}).violations,
              Kinds{"livelock"});
}

TEST(Cycles, AreNoLivelocksIfMainCanReturn) {
    Program program = in_parallel({{until_x({flip_y})}});
    program.functions.front().body.pop_back();
    EXPECT_EQ(enumerate(program, Model::sc, true)->violations, Kinds{});
}

TEST(Cycles, AreNotLeftByFailedAssumptions) {
    const Block flipper{until_x({flip_y})};
    const Statement assume = act(Action::assume, read(b));
    EXPECT_EQ(truth_of({flipper, {until_x({get(b, y), assume})}}).violations, Kinds{"livelock"});
    EXPECT_EQ(truth_of({flipper, {get(b, x), assume}}).violations, Kinds{});
    const Truth later = truth_of({flipper, {until_x({get(b, y), fence(seq_cst), assume})}});
    EXPECT_EQ(later.violations, Kinds{});
    EXPECT_EQ(later.arguable, Kinds{"livelock"});
}

TEST(Cycles, GrowWithCountsThatEscape) {
    const Statement claim =
        act(Action::require, binary(Operator::equal, reached(b, highest_tally), constant(0)));
    const Truth counted = truth_of({{until_x({count_up(b)}), claim}, {set(x)}});
    EXPECT_EQ(counted.violations, Kinds{"assertion"});
    EXPECT_TRUE(counted.endless.grows);
    const Truth idle = truth_of({{until_x({{.action = Action::back_off, .link = 1}})}, {set(x)}});
    EXPECT_TRUE(idle.endless.changes);
    EXPECT_FALSE(idle.endless.grows);
}

TEST(Cycles, GrowWithBlocksThatAreLeakedOrShared) {
    const Statement allocate = act(Action::allocate, {}, 0);
    const Statement free = act(Action::free, read(0));
    const auto truth_of_lap = [](const Block& lap) { return truth_of({{until_x(lap)}, {set(x)}}); };
    EXPECT_FALSE(truth_of_lap({allocate, set(pointee), free}).endless.grows);
    EXPECT_FALSE(truth_of_lap({free, allocate}).endless.grows);
    EXPECT_TRUE(truth_of_lap({allocate}).endless.grows);
    EXPECT_TRUE(truth_of_lap({allocate, store(mailbox, read(0)), free}).endless.grows);
    const Statement first_sets = when(read(b), {get(b, pointee)}, {set(pointee)});
    EXPECT_EQ(truth_of_lap({allocate, first_sets, assign(b, constant(1)), free}).violations,
              Kinds{"uninitialized-read"});
}

TEST(Cycles, GrowWithBuffersThatNothingDrains) {
    const auto grows = [](const Block& lap) {
        Program program = in_parallel({{until_x(lap)}, {set(x)}});
        program.waits_busily = true;
        return enumerate(program, Model::tso, true).value().endless.grows;
    };
    EXPECT_TRUE(grows({set(y)}));
    EXPECT_FALSE(grows({set(y), fence(seq_cst)}));
}

TEST(Oracle, FindsMemoryErrors) {
    const Statement allocate = act(Action::allocate, {}, 0);
    const Statement free = act(Action::free, read(0));
    EXPECT_EQ(truth_of({{allocate, set(pointee), get(a, pointee), free}}).violations, Kinds{});
    EXPECT_EQ(truth_of({{allocate, get(a, pointee)}}).violations, Kinds{"uninitialized-read"});
    EXPECT_EQ(truth_of({{allocate, free, set(pointee)}}).violations, Kinds{"use-after-free"});
    EXPECT_EQ(truth_of({{allocate, free, free}}).violations, Kinds{"double-free"});
    EXPECT_EQ(truth_of({{allocate, store(mailbox, read(0), release)},
                        {get(0, mailbox, acquire), set(pointee)}})
                  .violations,
              Kinds{"invalid-access"});
}

TEST(Oracle, TimedWaitsEndEitherWay) {
    Statement wait = act(Action::wait, {}, b);
    EXPECT_EQ(truth_of({with_mutex({wait}), {act(Action::signal)}}).violations, Kinds{"deadlock"});
    wait.gives_up = true;
    const Truth timed = truth_of({with_mutex({wait}), {act(Action::signal)}});
    EXPECT_EQ(timed.violations, Kinds{});
    EXPECT_EQ(timed.outcomes, (std::set<Outcome>{{0, 0}, {1, 0}}));
}

TEST(Oracle, RecursiveMutexesCountTheirLocks) {
    const Statement lock = act(Action::lock, constant(last_mutex));
    const Statement unlock = act(Action::unlock, constant(last_mutex));
    const Block twice{lock, lock, unlock, set(x, 1, plain), unlock};
    Program program = in_parallel({twice, twice});
    EXPECT_EQ(enumerate(program, Model::sc, true)->violations, Kinds{"deadlock"});
    program.recursive = true;
    EXPECT_EQ(enumerate(program, Model::sc, true)->violations, Kinds{});
}

TEST(Oracle, WeakCompareExchangeMayFail) {
    Statement attempt = update(b, x, Operator::replace, constant(1), relaxed);
    attempt.action = Action::compare_exchange;
    attempt.other = a;
    attempt.gives_up = true;
    Program program = in_parallel({{attempt}});
    EXPECT_EQ(enumerate(program, Model::sc, true)->outcomes, std::set<Outcome>{{1}});
    program.weak_failures = true;
    EXPECT_EQ(enumerate(program, Model::sc, true)->outcomes, (std::set<Outcome>{{0}, {1}}));
}

TEST(Oracle, LoopsMakeThreadsThatLoseUpdates) {
    Program program = in_parallel({{count(
        a, constant(3), {get(b, x), store(x, binary(Operator::add, read(b), constant(1)))})}});
    const auto for_all = [](Statement statement) {
        statement.handles = 3;
        statement.selector = read(a);
        return count(a, constant(3), {statement});
    };
    program.functions.front().body = {for_all(create(1, 1)), for_all(join(1)), get(b, x)};
    program.observed = {b};
    EXPECT_EQ(enumerate(program, Model::sc, false, 200'000).value().outcomes,
              (std::set<Outcome>{{2}, {3}, {4}, {5}, {6}, {7}, {8}, {9}}));
}

TEST(Comparison, CatchesEachWayOfBeingWrong) {
    Trial safe;
    safe.truth.outcomes = {{0}, {1}};
    Answer answer{.word = "verified", .outputs = {output_of({0}), output_of({1})}};
    EXPECT_FALSE(compare(safe, answer));
    EXPECT_TRUE(compare(safe, {"incomplete"}));
    EXPECT_TRUE(compare(safe, {"assertion", "", true, "assertion"}));

    Trial unsafe = safe;
    unsafe.truth.violations = {"deadlock"};
    EXPECT_TRUE(compare(unsafe, answer));
    EXPECT_FALSE(compare(unsafe, {"deadlock", "", true, "deadlock"}));
    EXPECT_TRUE(compare(unsafe, {"deadlock", "", true, "verified"}));

    answer.outputs.insert(output_of({2}));
    EXPECT_TRUE(compare(safe, answer));
    answer.outputs.erase(output_of({2}));
    answer.outputs.erase(output_of({1}));
    EXPECT_EQ(compare(safe, answer).value().missed, Outcome{1});
}

TEST(Comparison, AllowsIncompleteOnlyWhereLoopsStayOpen) {
    const auto allows = [](Effects endless, const std::vector<std::string>& options) {
        Trial trial;
        trial.options = options;
        trial.truth.outcomes = {{0}};
        trial.truth.endless = endless;
        return !compare(trial, {"incomplete"});
    };
    EXPECT_FALSE(allows({}, {"--engine", "sat"}));
    EXPECT_TRUE(allows({.changes = true}, {"--engine", "sat"}));
    EXPECT_TRUE(allows({.changes = true}, {"--engine", "auto", "--no-cycles"}));
    EXPECT_FALSE(allows({.changes = true}, {"--engine", "auto", "--no-slicing"}));
    EXPECT_TRUE(allows({.counts_idly = true}, {"--engine", "auto", "--no-slicing"}));
    EXPECT_TRUE(allows({.grows = true}, {"--engine", "search"}));
}

TEST(Comparison, AllowsASharedCountToFillTheBufferOnlyBetweenFences) {
    const auto allows = [](Model model, bool races, Order order) {
        Trial trial;
        trial.program.functions = {{.body = {fence(order)}}};
        trial.model = model;
        trial.races = races;
        trial.truth.outcomes = {{0}};
        trial.truth.endless.shares_count = true;
        return !compare(trial, {"incomplete"});
    };
    EXPECT_TRUE(allows(Model::tso, true, Order::acq_rel));
    EXPECT_FALSE(allows(Model::tso, true, Order::acquire));
    EXPECT_FALSE(allows(Model::tso, true, Order::release));
    EXPECT_FALSE(allows(Model::tso, false, Order::acq_rel));
    EXPECT_FALSE(allows(Model::sc, true, Order::acq_rel));
}

TEST(Shrinker, LeavesOnlyWhatTheFailureNeeds) {
    const std::vector<Block> threads{{set(y), when(constant(1), {set(x, 1, plain)}), get(a, y)},
                                     {get(b, y), get(a, x), fence(seq_cst)}};
    const Trial smallest = shrink(
        {in_parallel(threads), Model::sc, true, {}, truth_of(threads)},
        [](const Trial& trial) { return trial.truth.violations.contains("data-race"); }, 100);
    EXPECT_EQ(smallest.program.functions[1].body.size(), 1U);
    EXPECT_EQ(smallest.program.functions[1].body.front().action, Action::store);
    EXPECT_EQ(smallest.program.functions[2].body.size(), 1U);
}

}  // namespace
}  // namespace plait::differential
