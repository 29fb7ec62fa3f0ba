#include "encoder/problem/validator.hpp"

#include <gtest/gtest.h>

#include "tests/encoder/problem_sketch.hpp"

namespace plait::encoder {
namespace {

/// Each test breaks copies of one valid problem, each in one way.
struct Validation : testing::Test, protected ProblemSketch {
    /// The steps of thread 1. Those from `inner_load` to `inner_store` lie in one arm.
    enum : StepId {
        start,
        choice,
        outer_load,
        branch,
        inner_load,
        inner_store,
        merge,
        outer_store,
        test,
        goal,
        past_goal,
        end
    };

    Validation() : ProblemSketch(runtime::MemoryModel::tso) {
        StepRef racing;
        add_threads({[&] {
            const TermId chosen = choose(2);
            const TermId taken = when(is(load(x), 1), [&] { store(x, inner = load(y)); });
            racing = store(y, chosen);
            goal_if(taken);
        }});
        add_race({{racing, true, true}});
        valid = finish();
        valid.mutex_count = 1;
        valid.deadlock = valid.add_goal({GoalKind::deadlock});
    }

    Step& at(StepId step, ThreadId thread = 1) { return broken.threads[thread][step]; }

    /// The flaw, without where it is.
    std::string flaw_after(const Body& damage) {
        broken = valid;
        damage();
        const std::string flaw = find_flaw(broken).value_or("none");
        return flaw.substr(0, flaw.find(", at step"));
    }

    void expect_flaw(std::string_view flaw, const std::vector<Body>& damages) {
        for (std::size_t index = 0; index < damages.size(); ++index) {
            EXPECT_EQ(flaw_after(damages[index]), flaw) << "damage " << index;
        }
    }

    Body becomes(StepId step, StepKind kind, std::uint32_t target) {
        return [=, this] {
            at(step).kind = kind;
            at(step).target = target;
        };
    }

    TermId inner = 0;
    Problem valid;
    Problem broken;
};

TEST_F(Validation, AcceptsTheValidProblem) {
    expect_flaw("none", {[] {}, [&] { broken.threads.emplace_back(); }});
}

TEST_F(Validation, NamesAndShowsTheStep) {
    flaw_after([&] { at(2, 0).target = 7; });
    EXPECT_EQ(find_flaw(broken), "a target is out of range, at step 0:2 (join 7; -> 3; drains)");
}

TEST_F(Validation, ChecksControlFlow) {
    expect_flaw(
        "a thread must begin with its only start",
        {becomes(start, StepKind::access, none), becomes(outer_load, StepKind::start, none)});
    expect_flaw("no transfer leads to a step", {[&] { at(start).next[0].target = outer_load; }});
    expect_flaw("a transfer does not go forwards to a step",
                {[&] { at(outer_load).next[0].target = outer_load; },
                 [&] { at(outer_load).next[0].target = end + 1; }});
    expect_flaw("a step has the wrong number of transfers",
                {[&] { at(branch).next.clear(); }, [&] { at(outer_load).next.clear(); },
                 [&] { at(outer_load).next.push_back({0, end}); },
                 [&] { at(goal).next.push_back({0, end}); }});
    expect_flaw("transactions go backwards", {[&] { at(outer_store).transaction = 0; }});
}

TEST_F(Validation, ChecksRanges) {
    expect_flaw("a target is out of range",
                {becomes(outer_load, StepKind::create, 2), becomes(outer_load, StepKind::join, 2),
                 becomes(outer_load, StepKind::lock, 1), becomes(outer_load, StepKind::unlock, 1),
                 becomes(outer_load, StepKind::arrive, 0), becomes(outer_load, StepKind::leave, 0),
                 becomes(goal, StepKind::goal, 3), becomes(goal, StepKind::stutter, goal + 1)});
    expect_flaw("a mutex is out of range", {[&] { at(end).keeps_locked = {{1, Terms::yes}}; }});
    expect_flaw("a cell is out of range", {[&] { at(outer_load).reads[0].cell = 2; },
                                           [&] { at(outer_store).writes[0].cell = 2; }});
}

TEST_F(Validation, ChecksStoreBuffers) {
    expect_flaw("the model has no store buffers",
                {[&] { broken.settings.model = runtime::MemoryModel::sc; }});
    expect_flaw("a buffered step may only write",
                {[&] { at(outer_load).buffered = true; }, [&] { at(outer_store).drains = true; },
                 [&] { at(outer_store).enabled = Terms::no; }, [&] { at(merge).buffered = true; }});
}

TEST_F(Validation, ChecksWhatEachKindOfStepMayHave) {
    expect_flaw("a choice needs alternatives and one parameter",
                {[&] { at(choice).target = 0; }, [&] { at(choice).parameters.clear(); }});
    expect_flaw("a step that no other thread can notice has effects",
                {[&] { at(merge).writes = at(outer_store).writes; },
                 [&] { at(merge).enabled = Terms::no; }});
    expect_flaw("only merges and choices have parameters",
                {[&] { at(outer_load).parameters = {broken.fresh_variable(1)}; }});
    expect_flaw("a step writes a cell twice",
                {[&] { at(inner_store).writes.push_back({x, inner}); }});
    expect_flaw("arguments do not match parameters",
                {[&] { at(branch).next[1].arguments.clear(); },
                 [&] { at(branch).next[0].arguments = {Terms::yes}; }});
}

TEST_F(Validation, ChecksTerms) {
    expect_flaw(
        "what a step defines is no fresh variable",
        {[&] { at(inner_load).reads = at(outer_load).reads; },
         [&] { at(choice).parameters = {Terms::yes}; }, [&] { broken.variable_count = 0; }});
    expect_flaw("a term is missing or has the wrong width",
                {[&] { at(branch).selector = 0; }, [&] { at(inner_load).enabled = inner; },
                 [&] { at(inner_store).writes[0].value = Terms::yes; },
                 [&] { at(inner_store).writes[0].condition = inner; },
                 [&] { at(inner_store).next[0].arguments = {inner}; },
                 [&] { at(outer_load).reads[0].variable = broken.fresh_variable(1); }});
    const auto sum = [&] { return broken.terms.with(Operator::add, inner, 1); };
    expect_flaw(
        "a variable is not defined on every path",
        {[&] { at(outer_store).writes[0].value = inner; },
         [&] { at(inner_store).writes[0].value = at(outer_store).writes[0].value = sum(); },
         [&] { at(outer_load).writes = {{x, inner}}; }, [&] { at(2, 0).writes = {{x, inner}}; }});
}

TEST_F(Validation, ChecksGoals) {
    expect_flaw("the deadlock goal is of another kind",
                {[&] { broken.deadlock = 0; }, [&] { broken.deadlock = 9; }});
    expect_flaw("a race goal is of another kind", {[&] { broken.races[0].goal = 0; }});
    expect_flaw("a side of a race is no step that may race",
                {[&] { at(outer_store).may_race = false; },
                 [&] { broken.races[0].sides[0].step.step = end + 1; },
                 [&] { broken.races[0].sides[0].step.thread = 2; }});
}

}  // namespace
}  // namespace plait::encoder
