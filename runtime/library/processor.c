/* What a program can ask the processor itself, by inline assembly or by a builtin. */
#include "model.h"
#include "text.h"

#define PLAIN_PROCESSOR                                                                 \
    STAND_IN(                                                                           \
        "The processor is a plain x86-64: it reports SSE2 and cmpxchg16b, and nothing " \
        "newer.")

long clock(void);
int sched_getcpu(void);
int strcmp(const char* left, const char* right);

#define BIT(position) (1U << (position))
#define LETTERS(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)
#define EXTENDED_LEAVES 0x80000000U

enum {
    FAMILY_6 = 0x600,
    CACHE_LINE_OF_64_BYTES = 8 << 8,
    CMPXCHG16B = BIT(13),
    /* x87, rdtsc, cmpxchg8b, cmov, MMX, fxsave, SSE and SSE2 */
    BASELINE = BIT(0) | BIT(4) | BIT(8) | BIT(15) | BIT(23) | BIT(24) | BIT(25) | BIT(26),
    /* syscall, no-execute pages, rdtscp and long mode */
    EXTENDED_BASELINE = BIT(11) | BIT(20) | BIT(27) | BIT(29),
    X87_AND_SSE_STATE = 3,
    CYCLES_PER_MICROSECOND = 1000,
    /* Below every object and function, so that an access through the pointer is caught. */
    FIRST_THREAD_POINTER = 0x200000,
    THREAD_POINTER_DISTANCE = 0x100
};

static plait_word answer(unsigned eax, unsigned ebx, unsigned ecx, unsigned edx) {
    return eax | (plait_word)ebx << 32 | (plait_word)ecx << 64 | (plait_word)edx << 96;
}

PLAIN_PROCESSOR plait_word __plait_cpuid(unsigned leaf) {
    switch (leaf) {
        case 0:
            return answer(1, LETTERS('p', 'l', 'a', 'i'), LETTERS('6', '-', '6', '4'),
                          LETTERS('t', ' ', 'x', '8'));
        case 1:
            return answer(FAMILY_6, CACHE_LINE_OF_64_BYTES | (unsigned)sched_getcpu() << 24,
                          CMPXCHG16B, BASELINE);
        case EXTENDED_LEAVES: return answer(EXTENDED_LEAVES + 1, 0, 0, 0);
        case EXTENDED_LEAVES + 1: return answer(0, 0, 0, EXTENDED_BASELINE);
        default: return 0;
    }
}

PLAIN_PROCESSOR unsigned long __plait_xgetbv(unsigned number) {
    if (number != 0) {
        __plait_violation(PLAIT_CRASH, "xgetbv of a register that the processor does not have");
    }
    return X87_AND_SSE_STATE;
}

void __plait_cpu_init(void) {}

PLAIN_PROCESSOR _Bool __plait_cpu_is(const char* name) {
    (void)name;
    return 0;
}

PLAIN_PROCESSOR _Bool __plait_cpu_supports(const char* name) {
    return !strcmp(name, "cmov") || !strcmp(name, "mmx") || !strcmp(name, "sse") ||
           !strcmp(name, "sse2") || !strcmp(name, "cmpxchg16b") || !strcmp(name, "x86-64");
}

STAND_IN("The time-stamp counter is a clock, and counts a billion cycles a second.")
unsigned long __plait_cycles(void) {
    return (unsigned long)clock() * CYCLES_PER_MICROSECOND;
}

unsigned long __plait_cycles_and_processor(unsigned* processor) {
    *processor = (unsigned)sched_getcpu();
    return __plait_cycles();
}

STAND_IN("The thread pointer differs from thread to thread, and points to no memory.")
void* __plait_thread_pointer(void) {
    return (void*)(FIRST_THREAD_POINTER + THREAD_POINTER_DISTANCE * __plait_self());
}

/* A load from %fs:offset. glibc keeps the thread pointer itself in two words there. */
void* __plait_thread_word(unsigned long offset) {
    if (offset != 0 && offset != 16) {
        __plait_refusal(
            "of the memory at %fs, only the thread pointer at offsets 0 and 16 is modelled: use a "
            "_Thread_local variable");
    }
    return __plait_thread_pointer();
}
