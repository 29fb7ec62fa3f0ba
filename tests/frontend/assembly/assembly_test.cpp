// What instructions compute is compared with the processor, in c/programs/instructions.c.
#include "frontend/assembly/assembly.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>

#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

/// One that has no value stands for a value that is only known at run time.
AssemblyOperand in(const char* constraint, unsigned width) {
    return {constraint, width};
}
AssemblyOperand number(const char* constraint, unsigned width) {
    return {constraint, width, constant(width, 1)};
}
AssemblyOperand memory(unsigned width) {
    return {"=m", width, word(4096)};
}

std::string describe(const Instruction& step, const Function& function) {
    constexpr std::array orders{"plain", "relaxed", "acquire", "release", "acq_rel", "seq_cst"};
    const char* order = orders.at(step.order);
    switch (step.op) {
        case Op::load:
            return fmt::format("load{} {};", function.variables[step.result].width, order);
        case Op::store: return fmt::format("store{} {};", step.operands[1].width, order);
        case Op::update: return fmt::format("update{} {};", step.operands[1].width, order);
        case Op::compare_exchange: return fmt::format("cas{} {};", step.operands[1].width, order);
        case Op::fence: return fmt::format("fence {};", order);
        default: return "";
    }
}

/// The accesses, branches and refusals that a statement becomes.
std::string effects(const std::string& text, std::vector<AssemblyOperand> operands = {}) {
    Module module;
    Builder builder(module, module.add_function("f", 0));
    for (AssemblyOperand& operand : operands) {
        if (!operand.is_output() && operand.value.width == 0) {
            operand.value = builder.parameter(operand.width);
        }
    }
    lower_assembly(builder, {text, operands},
                   {.call_model = [](auto&&, auto&&, unsigned width) { return constant(width, 0); },
                    .deliver = [](auto&&...) {},
                    .jump = {}});
    builder.give_back(word(0));
    prepare(module, false);
    std::string found;
    for (const Block& block : builder.function().blocks) {
        for (const Instruction& step : block.instructions) {
            found += describe(step, builder.function());
        }
        if (block.terminator.kind == Terminator::Kind::branch) {
            found += "branch;";
        } else if (block.terminator.kind == Terminator::Kind::refuse) {
            found += module.origins[block.terminator.origin].text;
        }
    }
    return found;
}

testing::AssertionResult refuses(const std::string& reason, const std::string& text,
                                 std::vector<AssemblyOperand> operands = {}) {
    const std::string found = effects(text, std::move(operands));
    return testing::AssertionResult(found.find(reason) != std::string::npos) << found;
}

TEST(Assembly, MemoryHasTheOrderOfX86) {
    EXPECT_EQ(effects("movw $0, %ax; movb %al, $0", {memory(32)}),
              "load16 acquire;store8 release;");
    EXPECT_EQ(effects("incl $0", {memory(32)}), "load32 acquire;store32 release;");
    EXPECT_EQ(effects("cmpxchg $1, $0", {memory(32), in("r", 32), in("a", 32)}),
              "load32 acquire;store32 release;");
    EXPECT_EQ(effects("lock cmpxchg $1, $0; sete %al", {memory(32), in("r", 32), in("a", 32)}),
              "cas32 seq_cst;");
    EXPECT_EQ(effects("xchg $0, $1", {memory(64), in("r", 64)}), "update64 seq_cst;");
    EXPECT_EQ(effects(".byte 0xf0\n btsl $$3, $0", {memory(32)}), "update32 seq_cst;");
    EXPECT_EQ(effects(".byte 0xf0, 0xff, 0x07", {in("D", 64)}), "update32 seq_cst;");
    for (const char* fence : {"mfence", "lock; orq $$0, -8(%rsp)", "xor %eax, %eax; cpuid"}) {
        EXPECT_EQ(effects(fence), "fence seq_cst;") << fence;
    }
    EXPECT_EQ(effects("lfence; sfence; rep; nop; prefetchw (%rax); nopl 0(%rax); .balign 8"), "");
    EXPECT_TRUE(refuses("weaker order", "movnti $1, $0", {memory(32), in("r", 32)}));
}

TEST(Assembly, SizesAreTheAssemblers) {
    for (const unsigned width : {8U, 16U, 32U, 64U}) {
        EXPECT_EQ(effects("lock; sub${0:z} $1, $0", {memory(width), number("er", 32)}),
                  fmt::format("update{} seq_cst;", width));
    }
    EXPECT_EQ(effects("LOCK; ADD ${1:b}, $0", {memory(64), in("r", 32)}), "update8 seq_cst;");
    EXPECT_EQ(effects("lock INC $0", {memory(32)}), "update32 seq_cst;");
    EXPECT_EQ(effects("lock; addb $1, $0", {memory(8), in("ir", 32)}), "update8 seq_cst;");
    EXPECT_TRUE(refuses("ambiguous", "lock; inc $0", {memory(64)}));
    EXPECT_TRUE(refuses("assembler says", "lock; addl $1, $0", {memory(32), in("r", 64)}));
    EXPECT_TRUE(refuses("24 bits", "lock; inc${0:z} $0", {memory(24)}));
    EXPECT_TRUE(refuses("address of 32 bits", "lock; incl (${0:k})", {in("r", 64)}));
}

TEST(Assembly, WhatIsUndefinedGetsNoValue) {
    EXPECT_TRUE(refuses("nothing has set", "lock; addq ${1:q}, $0", {memory(64), in("r", 32)}));
    EXPECT_TRUE(refuses("nothing has set", "mov %rbx, %rax; mov %rax, $0", {memory(64)}));
    EXPECT_TRUE(
        refuses("nothing has set", "mov $$1, %bl; rol $$8, %rbx; mov %bl, $0", {memory(8)}));
    EXPECT_TRUE(refuses("carry flag", "ror %rbx; setc %al"));
    EXPECT_TRUE(refuses("overflow flag", "rol %ebx; seto %al"));
    EXPECT_TRUE(refuses("output %0 unset", "stc; setc ${0:b}", {in("=q", 32)}));
    EXPECT_TRUE(refuses("output %0 unset", "", {in("=x", 64)}));
    EXPECT_TRUE(refuses("carry flag", "adc $0, $0", {in("r", 32)}));
    EXPECT_TRUE(refuses("zero flag", "imul $1, $1", {in("=@ccz", 8), in("r", 32)}));
    EXPECT_TRUE(refuses("overflow flag", "shl $$2, $0; seto %al", {in("r", 32)}));
    EXPECT_TRUE(refuses("zero flag", "lock; orq $$0, (%rsp); sete %al"));
    EXPECT_TRUE(refuses("zero flag", "mov %rdx, %rcx; mov %rax, %rbx; lock cmpxchg16b $0; sete %al",
                        {memory(128)}));
}

TEST(Assembly, WhatIsUndefinedForSomeInputsIsRefusedBehindABranch) {
    for (const char* text : {"bsf $1, $0", "test $1, $1; jz 1f; mov $1, $0; 1:",
                             "shl %cl, $1; setc %al; movzbl %al, $0"}) {
        const std::vector operands{in("=r", 32), in("r", 32), in("c", 8)};
        EXPECT_TRUE(refuses("branch;", text, operands));
        EXPECT_TRUE(refuses("cannot be checked", text, operands));
    }
    EXPECT_EQ(effects("bsf $1, $0", {in("=r", 32), number("r", 32)}), "");
    EXPECT_EQ(effects("jmp 1f; syscall; 1:"), "");
}

TEST(Assembly, TheRestIsRefusedWithItsReason) {
    const std::vector<std::pair<const char*, const char*>> refusals{
        {"syscall", "`syscall` is not modelled"},
        {"call f", "`call` is not modelled"},
        {"jmp *%rax", "`jmp` is not modelled"},
        {"jmp elsewhere", "label that it does not define"},
        {"movq %xmm0, %rax", "`xmm0`"},
        {"incl counter(%rip)", "names `counter`"},
        {"incl rax", "names `rax`"},
        {"1: lea 1b(%rip), %rax", "address of a label"},
        {"mov %gs:0, %rax", "gs:"},
        {"movq $$0, %fs:8", "writes through"},
        {"mov %rsp, %rax", "stack pointer"},
        {"push %rax", "does not pop"},
        {"pop %rax", "has not pushed"},
        {"1: push %rax; jmp 1b", "numbers of pushes"},
        {"lock; mov %eax, %ebx", "`lock mov` is invalid"},
        {"lock", "ends with a prefix"},
        {"lock; 1: incl (%rax)", "between a prefix"},
        {".byte 0x0f", "no whole instruction"},
        {".byte 0x66; incl (%rax)", "cannot be checked"},
        {".byte 0xeb, 0x01", "`jmp` is not modelled"},
        {".skip 4", "data among"},
        {"jmp 1f; .subsection 1; 1: nop; .previous", "past the end"},
        {".data", "ends in another section"},
        {".pushsection .init_array; .quad f; .popsection", "loader's section"},
        {".code32", "64-bit"},
        {".incbin \"data\"", "directive .incbin"},
        {"frobnicate", "invalid instruction mnemonic"},
        {"jmp 1b", "assembler says"},
        {"inc $3", "operand that it does not have"}};
    for (const auto& [text, reason] : refusals) {
        EXPECT_TRUE(refuses(reason, text)) << text;
    }
    EXPECT_TRUE(refuses("constraint `x`", "movq $0, %rax", {in("x", 64)}));
    EXPECT_TRUE(refuses("constraint `=A`", "rdtsc", {in("=A", 64)}));
}

TEST(Assembly, TakesLlvmsConstraints) {
    EXPECT_EQ(effects("lock; xaddl %r10d, $0",
                      {{"=*m", 32, word(4096)}, in("={@ccz}", 8), in("{r10}", 32)}),
              "update32 seq_cst;");
}

}  // namespace
}  // namespace plait::frontend
