// A `mov` to memory waits in the store buffer, and `sfence` does not empty that; `cpuid` does.
// expect: sc=verified tso=assertion rc11=assertion
#include "asm_threads.h"

static int raised[2], fenced[2], saw_raised[2], saw_fenced[2];

static void* worker(void* argument) {
    const long id = (long)argument;
    __asm__ volatile("movl $1, %1; xor %%eax, %%eax; cpuid; movl %2, %0"
                     : "=&r"(saw_fenced[id]), "=m"(fenced[id]) : "m"(fenced[!id])
                     : "rax", "rbx", "rcx", "rdx");
    __asm__ volatile("movl $1, %1; sfence; movl %2, %0"
                     : "=r"(saw_raised[id]), "=m"(raised[id]) : "m"(raised[!id]));
    return NULL;
}

int main(void) {
    run_both(worker, worker);
    assert(saw_fenced[0] || saw_fenced[1]);
    assert(saw_raised[0] || saw_raised[1]);  // BUG
}
