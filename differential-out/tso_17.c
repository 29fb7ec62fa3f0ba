// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-9bK8EG/program.c:1314: still open: whether a branch can go the other way, and 2 more goals   /tmp/.plait-9bK8EG/program.c:1313: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=verified
// flags: --engine search --no-warmup
#define _GNU_SOURCE
#include <assert.h>
#include <plait.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef uint32_t word;
static uint32_t g0 = 0u;
static _Atomic uint32_t g1 = 0u;
static _Atomic uint32_t g2 = 0u;
static uint32_t g3 = 0u;
static _Atomic uint32_t g4 = 0u;
static uint32_t g5 = 0u;
static uint32_t g6 = 0u;
static uint32_t g7 = 0u;

static void *f2(void *arg)
{
    word r4 = 0;
    word r5 = 0;
    word r6 = 0;
    word r9 = 0;
    r6 = atomic_load_explicit(&g4, memory_order_acquire);
    if (r6 & 3u) {
        r4 = g3;
        g3 = r4 + 1u;
    }
    r4 = atomic_load_explicit(&g2, memory_order_acquire);
    r5 = atomic_load_explicit(&g2, memory_order_acquire);
    for (r9 = 0; r9 < (r5 % 3u); r9++) {
        __atomic_store_n(&g0, 3u, memory_order_release);
        atomic_thread_fence(memory_order_release);
        r6 = atomic_load_explicit(&g1, memory_order_acquire);
    }
    return (void *)(uintptr_t)((((r4 * 8u) + r5) * 8u) + r6);
}

static void *f1(void *arg)
{
    word r4 = 0;
    word r5 = 0;
    word r6 = 0;
    word r7 = 0;
    word r8 = 0;
    r5 = g3;
    atomic_thread_fence(memory_order_seq_cst);
    atomic_store_explicit(&g4, 1u, memory_order_release);
    r5 = __atomic_load_n(&g0, memory_order_acquire);
    for (r7 = 0; r7 < (r5 % 3u); r7++) {
        r6 = r5;
        r8 = __atomic_compare_exchange_n(&g0, &r6, 3u, 0, memory_order_acquire, memory_order_acquire);
        if (r6 == 0u) {
            break;
        }
        r4 = atomic_fetch_sub_explicit(&g1, 3u, memory_order_relaxed);
    }
    atomic_exchange_explicit(&g1, 2u, memory_order_seq_cst);
    g5 = r4;
    g6 = r5;
    g7 = r6;
    return 0;
}

int main(void)
{
    word r10 = 0;
    word r11 = 0;
    word r12 = 0;
    word r13 = 0;
    word r14 = 0;
    word r15 = 0;
    word r16 = 0;
    word r17 = 0;
    word r18 = 0;
    word r91 = 0;
    pthread_t t11;
    pthread_t t21;
    pthread_create(&t11, NULL, f1, (void *)(uintptr_t)1u);
    pthread_create(&t21, NULL, f2, (void *)(uintptr_t)1u);
    { void *result; pthread_join(t21, &result); r13 = (uintptr_t)result; }
    pthread_join(t11, NULL);
    r10 = g5;
    r11 = g6;
    r12 = g7;
    r14 = g0;
    r91 = plait_choose(0, 1u);
    if (r91 != 1u) {
        r15 = atomic_load_explicit(&g1, memory_order_seq_cst);
    }
    r16 = atomic_load_explicit(&g2, memory_order_seq_cst);
    r17 = g3;
    r18 = atomic_load_explicit(&g4, memory_order_seq_cst);
    if ((r10 == 0u) & (r11 == 0u) & (r12 == 0u) & (r13 == 0u) & (r14 == 0u) & (r15 == 0u) & (r16 == 0u) & (r17 == 0u) & (r18 == 1u)) puts("outcome 0 0 0 0 0 0 0 0 1");
    else if ((r10 == 0u) & (r11 == 0u) & (r12 == 0u) & (r13 == 0u) & (r14 == 0u) & (r15 == 2u) & (r16 == 0u) & (r17 == 0u) & (r18 == 1u)) puts("outcome 0 0 0 0 0 2 0 0 1");
    else if ((r10 == 0u) & (r11 == 0u) & (r12 == 0u) & (r13 == 1u) & (r14 == 0u) & (r15 == 0u) & (r16 == 0u) & (r17 == 1u) & (r18 == 1u)) puts("outcome 0 0 0 1 0 0 0 1 1");
    else if ((r10 == 0u) & (r11 == 0u) & (r12 == 0u) & (r13 == 1u) & (r14 == 0u) & (r15 == 2u) & (r16 == 0u) & (r17 == 1u) & (r18 == 1u)) puts("outcome 0 0 0 1 0 2 0 1 1");
    else assert(!"no other outcome is possible");
    return 0;
}
