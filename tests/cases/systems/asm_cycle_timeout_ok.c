// A wait that polls the time-stamp counter ends, with the flag or after its deadline.
// expect: sc=verified rc11=verified
#include "asm_threads.h"

static _Atomic int ready;

static unsigned long cycles(void) {
    unsigned low, high;
    __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
    return (unsigned long)high << 32 | low;
}

static void* raise_flag(void* unused) {
    ready = 1;
    return unused;
}

static void* wait_for_flag(void* unused) {
    const unsigned long deadline = cycles() + 5000000000;
    while (!ready && cycles() < deadline) __builtin_ia32_pause();
    assert(ready || __builtin_ia32_rdtsc() >= deadline);
    return unused;
}

int main(void) {
    run_both(raise_flag, wait_for_flag);
}
