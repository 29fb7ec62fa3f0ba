// Fences, hints, traps, and questions to the processor, which runtime/library/processor.c answers.
#include "frontend/assembly/meanings/meanings.hpp"

namespace plait::frontend::x86 {
namespace {

void do_nothing(Machine& /*machine*/, const MachineInstruction& /*in*/) {}

void full_fence(Machine& machine, const MachineInstruction& /*in*/) {
    machine.builder().fence(PLAIT_SEQ_CST);
}

void trap(Machine& machine, const MachineInstruction& in) {
    machine.builder().fail(PLAIT_FAIL_CRASH,
                           "the trap instruction " + in.mnemonic + " was reached");
}

void write_halves(Machine& machine, unsigned high, unsigned low, Word value) {
    machine.write(Register{low, 32}, value.lower_half());
    machine.write(Register{high, 32}, value.upper_half());
}

/// It is serialising, and old code uses it as a fence. No leaf of the model has subleaves.
void identify(Machine& machine, const MachineInstruction& in) {
    const Word leaf = machine.read(Register{rax, 32});
    full_fence(machine, in);
    const Word answer = machine.call_model("__plait_cpuid", {leaf.value()}, 128);
    write_halves(machine, rbx, rax, answer.lower_half());
    write_halves(machine, rdx, rcx, answer.upper_half());
}

void read_cycles(Machine& machine, const MachineInstruction& /*in*/) {
    write_halves(machine, rdx, rax, machine.call_model("__plait_cycles", {}, 64));
}

void read_cycles_and_processor(Machine& machine, const MachineInstruction& in) {
    read_cycles(machine, in);
    machine.write(Register{rcx, 32}, machine.call_model("sched_getcpu", {}, 32));
}

void read_processor(Machine& machine, const MachineInstruction& in) {
    machine.write(in.arguments[0],
                  machine.call_model("sched_getcpu", {}, 32).resize(in.arguments[0].width));
}

void read_control_register(Machine& machine, const MachineInstruction& /*in*/) {
    const Word number = machine.read(Register{rcx, 32});
    write_halves(machine, rdx, rax, machine.call_model("__plait_xgetbv", {number.value()}, 64));
}

void read_thread_pointer(Machine& machine, const MachineInstruction& in) {
    const Word pointer = machine.call_model("__plait_thread_pointer", {}, 64);
    machine.write(in.arguments[0], pointer.resize(in.arguments[0].width));
}

}  // namespace

Meanings system_meanings() {
    Meanings meanings{{"mfence", 0, full_fence},
                      {"serialize", 0, full_fence},
                      {"ud2", 0, trap},
                      {"int3", 0, trap},
                      {"hlt", 0, trap},
                      {"cpuid", 0, identify},
                      {"rdtsc", 0, read_cycles},
                      {"rdtscp", 0, read_cycles_and_processor},
                      {"rdpid", 1, read_processor},
                      {"xgetbv", 0, read_control_register},
                      {"rdfsbase", 1, read_thread_pointer}};
    // Ordinary loads and stores already have the order that `lfence` and `sfence` give.
    for (const char* name : {"nop", "pause", "lfence", "sfence", "endbr64", "cld"}) {
        meanings.push_back({name, 0, do_nothing});
    }
    for (const char* name : {"nop", "prefetch", "prefetchw", "prefetchwt1", "prefetchnta",
                             "prefetcht0", "prefetcht1", "prefetcht2", "cldemote"}) {
        meanings.push_back({name, 1, do_nothing});
    }
    return meanings;
}

}  // namespace plait::frontend::x86
