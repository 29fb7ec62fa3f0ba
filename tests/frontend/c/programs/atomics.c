// What each atomic operation and assembly idiom computes, in one thread.
#include <stdatomic.h>
#include <stdint.h>

#include "show.h"

struct tagged { long* pointer; long tag; };
struct padded { char c; int i; };

static long cells[8];

static void c11(memory_order order) {
    static _Atomic unsigned char small = 250;
    static _Atomic(long*) pointer = cells;
    static _Atomic double real = 1.5;
    static atomic_bool flag;
    SHOW(small += 10);
    SHOW(small--);
    SHOW(small *= 3);
    SHOW(small <<= 2);
    SHOW(small ^= 0x155);
    SHOW(atomic_fetch_or_explicit(&small, 64, order));
    SHOW(++pointer - cells);
    SHOW(atomic_fetch_add(&pointer, 2) - cells);
    SHOW(atomic_fetch_sub(&pointer, 3) - cells);
    SHOW_REAL(real *= 3);
    SHOW_REAL(real++);
    SHOW(flag ^= 1);
    SHOW(atomic_exchange_explicit(&flag, 0, order));
    atomic_thread_fence(order);
    atomic_signal_fence(order);

    atomic_int local;
    atomic_init(&local, 4);
    int expected = 3, in_memory[1] = {9};
    SHOW(atomic_compare_exchange_strong_explicit(&local, &expected, 5, order, memory_order_relaxed));
    SHOW(atomic_compare_exchange_strong(&local, &expected, 6));
    SHOW(atomic_compare_exchange_strong(&local, in_memory, 7));
    SHOW(expected * 100 + in_memory[0] * 10 + local);
    _Atomic int private = 1;
    private += 2;
    SHOW(private);

    atomic_flag taken = ATOMIC_FLAG_INIT;
    SHOW(atomic_flag_test_and_set(&taken));
    SHOW(atomic_flag_test_and_set(&taken));
    atomic_flag_clear(&taken);
    SHOW(atomic_flag_test_and_set(&taken));
}

static void aggregates(void) {
    static _Atomic struct tagged top;
    struct tagged old = {cells, 1};
    SHOW(atomic_compare_exchange_strong(&top, &old, ((struct tagged){cells + 1, 2})));
    SHOW(atomic_compare_exchange_strong(&top, &old, ((struct tagged){cells + 2, 3})));
    old = top;
    struct tagged replaced = atomic_exchange(&top, ((struct tagged){0, 9}));
    SHOW(old.tag + replaced.tag + (replaced.pointer - cells));
    static _Atomic struct padded slot;
    struct padded value;
    value.c = 1, value.i = 2;
    slot = value;
    value = atomic_load(&slot);
    SHOW(value.c + value.i);
}

static void gnu(void) {
    static int x = 12;
    static long* pointer = cells;
    static float real;
    static unsigned __int128 wide;
    static char flag;
    int value = 5, result;
    SHOW(__atomic_nand_fetch(&x, 6, __ATOMIC_RELAXED));
    SHOW(__atomic_fetch_max(&x, 3, __ATOMIC_RELAXED));
    SHOW(__atomic_min_fetch(&x, -3, __ATOMIC_RELAXED));
    SHOW(__atomic_max_fetch(&x, -7, __ATOMIC_RELAXED));
    SHOW(__atomic_add_fetch(&pointer, 16, __ATOMIC_ACQ_REL) - cells);
    SHOW_REAL(__atomic_add_fetch(&real, 1.25f, __ATOMIC_SEQ_CST));
    __atomic_exchange(&x, &value, &result, __ATOMIC_SEQ_CST);
    SHOW(__atomic_compare_exchange(&x, &result, &value, 0, __ATOMIC_SEQ_CST, __ATOMIC_CONSUME));
    __atomic_store(&x, &result, __ATOMIC_RELEASE);
    __atomic_load((unsigned*)&x, (unsigned*)&value, __ATOMIC_ACQUIRE);
    SHOW(value + result);
    SHOW(__atomic_test_and_set(&flag, __ATOMIC_ACQUIRE));
    __atomic_clear(&flag, __ATOMIC_RELEASE);
    SHOW(flag + __atomic_always_lock_free(4, 0));
    SHOW(__sync_fetch_and_and(&x, 6));
    SHOW(__sync_or_and_fetch(&x, 3));
    SHOW(__sync_and_and_fetch(&x, 14));
    SHOW(__sync_val_compare_and_swap(&x, 6, 1));
    SHOW(__sync_bool_compare_and_swap(&pointer, cells + 2, cells));
    SHOW(__sync_lock_test_and_set(&x, 9));
    __sync_lock_release(&x);
    __sync_synchronize();
    SHOW(x + __sync_bool_compare_and_swap(&wide, 0, (unsigned __int128)3 << 64));
    SHOW_WIDE(wide);
}

static void assembly(void) {
#ifdef __x86_64__
    static int x = 1;
    static _Alignas(16) uint64_t pair[2] = {1, 2};
    int value = 5, previous;
    unsigned char zero;
    _Bool same;
    __asm__ volatile("xchgl %0, %1" : "=r"(previous), "+m"(x) : "0"(value));
    __asm__ volatile("lock; xaddl %1, %0" : "+m"(x), "+r"(value));
    SHOW(previous * 100 + value * 10 + x);
    __asm__ volatile("lock cmpxchg %[next], %[cell]\n\tsete %1"
                     : "=a"(previous), "=q"(zero), [cell] "+m"(x) : [next] "r"(2), "a"(10) : "cc");
    SHOW(previous * 100 + zero * 10 + x);
    __asm__ volatile("lock\n cmpxchgl %3, %1" : "+a"(previous), "+m"(x), "=@ccz"(same) : "r"(3));
    SHOW(previous * 100 + same * 10 + x);
    __asm__ volatile("lock; orl %1, %0; lock; andl $-2, %0; lock incl (%2)" : "+m"(x) : "ir"(5), "r"(&x));
    __asm__ volatile("lock; subl $6, %0; lock; decl %0; setz %1" : "+m"(x), "=q"(zero));
    SHOW(zero * 10 + x);
    uint64_t low = 1, high = 2;
    __asm__ volatile("lock cmpxchg16b %0" : "+m"(pair), "+a"(low), "+d"(high) : "b"(3UL), "c"(4UL));
    SHOW(pair[0] * 10 + pair[1] + low + high);
    __asm__ volatile("mfence; lfence; sfence; pause; rep; nop # wait" ::: "memory");
    __asm__ volatile("lock; addl $0,0(%%rsp)" ::: "memory");
    __asm__("" : "=r"(previous) : "0"(value));
    SHOW(previous);
#endif
}

int main(void) {
    c11(memory_order_relaxed);
    c11(memory_order_acq_rel);
    aggregates();
    gnu();
    assembly();
    return 0;
}
