#include "frontend/assembly/assembly.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace plait::frontend {
namespace {

constexpr unsigned refused = 0;

class Assembly : public testing::Test {
protected:
    static AssemblyOperand memory(unsigned width) { return {"+m", true, width, word(4096)}; }
    static AssemblyOperand number(const char* constraint, unsigned width) {
        return {constraint, false, width, constant(width, 1)};
    }
    AssemblyOperand unknown(const char* constraint, unsigned width) {
        return {constraint, *constraint == '+', width, build.variable(width)};
    }

    /// The width of the update that the template makes.
    unsigned width_of(const std::string& text, std::vector<AssemblyOperand> operands) {
        build.fall_into(build.new_block());
        if (!lower_assembly(build, text, operands)) {
            return refused;
        }
        const auto& code = build.function().blocks[build.position().block].instructions;
        return code.at(std::ranges::find(code, Op::update, &Instruction::op) - code.begin())
            .operands[1]
            .width;
    }

    Module module;
    Builder build{module, module.add_function("f", 0)};
};

TEST_F(Assembly, TheZModifierNamesTheOperandThatGivesTheSize) {
    for (const unsigned width : {8U, 16U, 32U, 64U}) {
        EXPECT_EQ(width_of("lock; sub%z0 %1, %0", {memory(width), number("er", 32)}), width);
    }
    EXPECT_EQ(width_of("lock; sub%z1 %1, %0", {memory(64), number("er", 32)}), 32);
    EXPECT_EQ(width_of("lock; inc%z0 %0", {memory(24)}), refused);
}

TEST_F(Assembly, WithoutASuffixOnlyARegisterGivesTheSize) {
    EXPECT_EQ(width_of("lock; add %1, %0", {memory(64), unknown("r", 16)}), 16);
    EXPECT_EQ(width_of("LOCK; ADD %b1, %0", {memory(64), unknown("r", 32)}), 8);
    EXPECT_EQ(width_of("lock; inc %0", {memory(32)}), 32);
    EXPECT_EQ(width_of("lock; inc %0", {memory(64)}), refused);
    EXPECT_EQ(width_of("lock; add %1, %0", {memory(64), number("er", 64)}), refused);
}

TEST_F(Assembly, ARegisterMustHaveTheInstructionsSize) {
    EXPECT_EQ(width_of("lock; addl %k1, %0", {memory(32), unknown("r", 64)}), 32);
    EXPECT_EQ(width_of("lock; addl %1, %0", {memory(32), unknown("r", 64)}), refused);
    EXPECT_EQ(width_of("lock; addq %1, %0", {memory(64), number("r", 32)}), refused);
    EXPECT_EQ(width_of("lock; incl (%0)", {unknown("r", 64)}), 32);
    EXPECT_EQ(width_of("lock; incl (%k0)", {unknown("r", 64)}), refused);
}

TEST_F(Assembly, BitsThatNothingSetAreNotMadeUp) {
    EXPECT_EQ(width_of("lock; addq %q1, %0", {memory(64), unknown("r", 32)}), refused);
    EXPECT_EQ(width_of("lock; decl %0; sete %b1", {memory(32), {"=q", true, 8}}), 32);
    EXPECT_EQ(width_of("lock; decl %0; sete %b1", {memory(32), {"=q", true, 32}}), refused);
    EXPECT_EQ(width_of("xchgb %b1, %0", {memory(8), {"=q", true, 32}, unknown("1", 8)}), refused);
}

TEST_F(Assembly, OtherModifiersAreRefused) {
    for (const char* text : {"xchgb %h1, %0", "xchgb %B1, %0", "xchgb %1, %H0"}) {
        EXPECT_EQ(width_of(text, {memory(8), unknown("+q", 8)}), refused) << text;
    }
}

}  // namespace
}  // namespace plait::frontend
