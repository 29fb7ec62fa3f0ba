// The instructions and the builtins that ask the processor agree with each other.
// expect: sc=verified rc11=verified
#include <cpuid.h>

#include "asm_threads.h"

static void* pointers[2];

static void* worker(void* id) {
    void *first, *self;
    __asm__("movq %%fs:0, %0" : "=r"(first));
    __asm__("movq %%fs:%1, %0" : "=r"(self) : "m"(*(void**)16));
    assert(first == self && self == __builtin_thread_pointer());
    pointers[(long)id] = self;
    return NULL;
}

int main(void) {
    unsigned a, b, c, d, processor;
    assert(__get_cpuid(1, &a, &b, &c, &d) && (d & bit_SSE2) && c == bit_CMPXCHG16B);
    assert(!__get_cpuid_count(7, 0, &a, &b, &c, &d));
    __builtin_cpu_init();
    assert(__builtin_cpu_supports("sse2") && !__builtin_cpu_supports("avx2"));
    __asm__(".byte 0x0f, 0x01, 0xd0" : "=a"(a), "=d"(d) : "c"(0));
    assert(a == 3 && d == 0);

    const unsigned long before = __builtin_ia32_rdtscp(&processor);
    __asm__ volatile("rdtscp" : "=a"(a), "=d"(d), "=c"(c));
    assert(c == processor && before < ((unsigned long)d << 32 | a));
    assert(before < __builtin_readcyclecounter());

    run_both(worker, worker);
    assert(pointers[0] != pointers[1]);
}
