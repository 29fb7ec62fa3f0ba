#include "frontend/ir/passes.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "frontend/ir/builder.hpp"
#include "frontend/ir/graph.hpp"

namespace plait::frontend {
namespace {

/// Builds function 0 of a module, and finds things in it after the passes.
struct Passes : testing::Test {
    /// A condition that no pass can decide. `tag` finds the branch on it later.
    Value unknown(unsigned tag) { return build.load(word(tag), 1); }

    /// `do { body } while (unknown(tag));`
    void repeat(unsigned tag, const std::function<void()>& body) {
        const BlockId head = build.new_block();
        const BlockId done = build.new_block();
        build.fall_into_landmark(head);
        body();
        build.branch(unknown(tag), head, done);
        build.enter(done);
    }

    Value counter() {
        const Value variable = build.variable(32, "counter");
        build.assign(variable, constant(32, 0));
        return variable;
    }

    void increment(Value variable) { build.assign(variable, build.binary(PLAIT_ADD, variable, 1)); }

    void finish(Value result = word(0)) {
        build.give_back(result);
        prepare(module, true);
    }

    const Block& block_testing(unsigned tag) {
        const auto tests = [&](const Block& block) {
            return !block.instructions.empty() && block.instructions.back().op == Op::load &&
                   block.instructions.back().operands[0].is(tag);
        };
        return function.blocks.at(std::ranges::find_if(function.blocks, tests) -
                                  function.blocks.begin());
    }

    const Block& return_block() {
        return *std::ranges::find(function.blocks, Terminator::Kind::give_back,
                                  [](const Block& block) { return block.terminator.kind; });
    }

    const Block& header(LoopId loop) { return function.blocks[function.loops.at(loop).header]; }

    Module module;
    Builder build{module, module.add_function("f", 0)};
    Function& function = build.function();
};

TEST_F(Passes, ValueSetInOneArmGetsAPhi) {
    const Value x = counter();
    build.choose(unknown(1), [&] { build.assign(x, constant(32, 7)); });
    finish(x);
    ASSERT_EQ(return_block().phis.size(), 1);
    EXPECT_EQ(return_block().terminator.value.id, return_block().phis[0].result);
}

TEST_F(Passes, EqualConstantsInBothArmsNeedNoPhi) {
    const Value x = counter();
    const auto set = [&] { build.assign(x, constant(32, 7)); };
    build.choose(unknown(1), set, set);
    finish(x);
    EXPECT_EQ(return_block().terminator.value, constant(32, 7));
}

TEST_F(Passes, ValueLeavingALoopGetsAPhiEvenWithOnePredecessor) {
    const Value n = counter();
    repeat(1, [&] { increment(n); });
    finish(n);
    EXPECT_EQ(header(0).phis.size(), 1);
    EXPECT_EQ(return_block().predecessors.size(), 1);
    EXPECT_EQ(return_block().phis.size(), 1);
}

TEST_F(Passes, ValueOnlyCopiedInALoopNeedsNoPhi) {
    const Value outside = build.parameter(32);
    const Value x = counter();
    repeat(1, [&] { build.assign(x, outside); });
    finish(x);
    EXPECT_TRUE(header(0).phis.empty());
    EXPECT_TRUE(return_block().phis.empty());
}

TEST_F(Passes, LocalOfTheLastIterationEndsAtAConstantAddress) {
    Value local;
    const BlockId out = build.new_block();
    const auto end_local = [&] { build.emit({.op = Op::local_end, .operands = {local}}); };
    repeat(1, [&] {
        local = build.begin_local_at(build.position(), 4, 4);
        build.choose(unknown(2), [&] {
            end_local();
            build.jump(out);
        });
        end_local();
    });
    build.fall_into(out);
    finish();
    EXPECT_TRUE(std::ranges::all_of(function.blocks,
                                    [](const Block& block) { return block.phis.empty(); }));
    EXPECT_EQ(block_testing(2).terminator.exits, 1);
}

TEST_F(Passes, UnusedCounterLeavesTheHeaderButLoadsStay) {
    const Value n = counter();
    repeat(1, [&] {
        increment(n);
        unknown(2);
    });
    finish();
    EXPECT_TRUE(header(0).phis.empty());
    EXPECT_EQ(block_testing(1).instructions.size(), 2);
}

TEST_F(Passes, FlagThatALoopOnlySetsAgainIsConstant) {
    const Value flag = build.variable(1);
    build.assign(flag, constant(1, 1));
    repeat(1, [&] {
        build.fail_if(build.invert(flag), PLAIT_FAIL_UNINITIALIZED, "unset");
        build.choose(unknown(2), [&] { build.assign(flag, constant(1, 1)); });
    });
    finish();
    EXPECT_TRUE(std::ranges::none_of(function.blocks, [](const Block& block) {
        return block.terminator.kind == Terminator::Kind::fail;
    }));
}

TEST_F(Passes, CycleWithTwoEntriesGetsOneHeaderAndASelector) {
    const BlockId middle = build.new_block();
    build.choose(unknown(1), [&] { build.jump(middle); });
    repeat(2, [&] {
        unknown(3);
        build.fall_into_landmark(middle);
    });
    finish();
    ASSERT_EQ(function.loops.size(), 1);
    const Loop& loop = function.loops[0];
    EXPECT_EQ(header(0).predecessors, (std::vector{loop.preheader, loop.latch}));
    EXPECT_EQ(header(0).phis.size(), 1);
    const std::vector<BlockId> dominators = immediate_dominators(function);
    for (BlockId block = 0; block < function.blocks.size(); ++block) {
        if (block != loop.header && function.contains(0, block)) {
            EXPECT_TRUE(function.contains(0, dominators[block]));
        }
    }
}

TEST_F(Passes, ExitsNameTheLoopsThatABranchHelpsToLeave) {
    const BlockId out = build.new_block();
    repeat(1, [&] {
        repeat(2, [&] {
            build.choose(unknown(3), [&] { build.store(word(0), word(0)); });
            build.choose(unknown(4), [&] { build.choose(unknown(5), [&] { build.jump(out); }); });
            build.fail_if(unknown(6), PLAIT_FAIL_ASSERTION, "no exit");
        });
    });
    build.fall_into(out);
    finish();
    ASSERT_EQ(function.loops.size(), 2);
    EXPECT_EQ(block_testing(1).terminator.exits, 0b01);
    EXPECT_EQ(block_testing(3).terminator.exits, 0);
    EXPECT_EQ(block_testing(4).terminator.exits & 1, 1);
    EXPECT_EQ(block_testing(5).terminator.exits, 0b11);
    EXPECT_EQ(block_testing(6).terminator.exits, 0);
}

TEST_F(Passes, OnlyACallThatDoesNotAlwaysFailIsAnExit) {
    const FunctionId die = module.add_function("die", 0);
    Builder(module, die).fail(PLAIT_FAIL_ASSERTION, "died");
    const FunctionId quit = module.add_function("quit", 0);
    Builder(module, quit).stop();
    const auto loop_until = [&](unsigned tag, FunctionId callee) {
        const BlockId head = build.new_block();
        build.fall_into_landmark(head);
        build.choose(unknown(tag), [&] {
            build.call(callee, {});
            build.stop();
        });
        build.jump(head);
    };
    build.choose(unknown(1), [&] { loop_until(2, die); }, [&] { loop_until(3, quit); });
    finish();
    EXPECT_TRUE(function.loops.at(block_testing(2).loop).endless);
    EXPECT_FALSE(function.loops.at(block_testing(3).loop).endless);
}

TEST_F(Passes, AFailureAfterALoopStatementLeavesItAnExit) {
    const auto loop_until = [&](unsigned tag, bool fails_inside) {
        const BlockId head = build.new_block();
        const BlockId failure = build.new_block();
        build.begin_loop_statement();
        build.fall_into_landmark(head);
        build.branch(unknown(tag), failure, head);
        if (fails_inside) {
            build.enter(failure);
            build.end_loop_statement();
        } else {
            build.end_loop_statement();
            build.enter(failure);
        }
        build.fail(PLAIT_FAIL_ASSERTION, "failed");
    };
    build.choose(unknown(1), [&] { loop_until(2, true); }, [&] { loop_until(3, false); });
    finish();
    EXPECT_TRUE(function.loops.at(block_testing(2).loop).endless);
    EXPECT_FALSE(function.loops.at(block_testing(3).loop).endless);
    EXPECT_EQ(block_testing(3).terminator.exits, 1);
}

TEST_F(Passes, RecursionIncludesCyclesThroughPointers) {
    const FunctionId leaf = module.add_function("leaf", 0);
    Builder(module, leaf).give_back(word(0));
    const FunctionId dispatcher = module.add_function("dispatcher", 0);
    Builder(module, dispatcher).emit({.op = Op::call_indirect, .operands = {module.address_of(0)}});
    build.call(leaf, {});
    build.call(dispatcher, {});
    finish();
    EXPECT_FALSE(function.blocks[0].instructions.at(0).recursive);
    EXPECT_TRUE(function.blocks[0].instructions.at(1).recursive);
}

}  // namespace
}  // namespace plait::frontend
