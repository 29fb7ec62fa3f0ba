// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-H9D0Oz/program.c:1630: still open: whether a branch can go the other way, and 8 more goals   /tmp/.plait-H9D0Oz/program.c:1598: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=verified
// flags: --engine search --no-warmup --jobs 2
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
static uint32_t g0 = 3u;
static _Atomic uint32_t g1 = 0u;
static _Atomic uint32_t g2 = 0u;
static uint32_t g3 = 0u;
static _Atomic uint32_t g4 = 0u;

static void *f2(void *arg)
{
    word r5 = 0;
    word r6 = 0;
    word r91 = 0;
    r5 = atomic_load_explicit(&g1, memory_order_seq_cst);
    r6 = atomic_load_explicit(&g4, memory_order_seq_cst);
    if (r6 & 3u) {
        atomic_thread_fence(memory_order_acquire);
        g3 = 1u;
    }
    r91 = plait_choose(0, 1u);
    if (r91 != 1u) {
        r6 = atomic_fetch_add_explicit(&g1, r6 + 1u, memory_order_seq_cst);
    }
    return (void *)(uintptr_t)((r5 * 8u) + r6);
}

static void *f1(void *arg)
{
    word r4 = 0;
    word r5 = 0;
    word r92 = 0;
    word r93 = 0;
    r4 = atomic_exchange_explicit(&g1, 1u, memory_order_seq_cst);
    r5 = g3;
    r93 = plait_choose(0, 1u);
    r92 = plait_choose(0, 1u);
    if (r92 != 1u) {
        if (r93 != 1u) {
            atomic_thread_fence(memory_order_acq_rel);
        }
    }
    atomic_store_explicit(&g4, 1u, memory_order_seq_cst);
    return (void *)(uintptr_t)((r4 * 8u) + r5);
}

int main(void)
{
    word r7 = 0;
    word r8 = 0;
    word r9 = 0;
    word r10 = 0;
    word r11 = 0;
    word r12 = 0;
    word r13 = 0;
    pthread_t t11;
    pthread_t t21;
    pthread_create(&t11, NULL, f1, (void *)(uintptr_t)0u);
    pthread_create(&t21, NULL, f2, (void *)(uintptr_t)0u);
    { void *result; pthread_join(t11, &result); r7 = (uintptr_t)result; }
    { void *result; pthread_join(t21, &result); r8 = (uintptr_t)result; }
    r9 = g0;
    r10 = atomic_load_explicit(&g1, memory_order_seq_cst);
    r11 = atomic_load_explicit(&g2, memory_order_seq_cst);
    r12 = g3;
    r13 = atomic_load_explicit(&g4, memory_order_seq_cst);
    if ((r7 == 0u) & (r8 == 0u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u) & (r13 == 1u)) puts("outcome 0 0 3 1 0 0 1");
    else if ((r7 == 0u) & (r8 == 1u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 1u) & (r13 == 1u)) puts("outcome 0 1 3 1 0 1 1");
    else if ((r7 == 0u) & (r8 == 1u) & (r9 == 3u) & (r10 == 2u) & (r11 == 0u) & (r12 == 0u) & (r13 == 1u)) puts("outcome 0 1 3 2 0 0 1");
    else if ((r7 == 0u) & (r8 == 1u) & (r9 == 3u) & (r10 == 3u) & (r11 == 0u) & (r12 == 1u) & (r13 == 1u)) puts("outcome 0 1 3 3 0 1 1");
    else if ((r7 == 0u) & (r8 == 8u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u) & (r13 == 1u)) puts("outcome 0 8 3 1 0 0 1");
    else if ((r7 == 0u) & (r8 == 9u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 1u) & (r13 == 1u)) puts("outcome 0 9 3 1 0 1 1");
    else if ((r7 == 0u) & (r8 == 9u) & (r9 == 3u) & (r10 == 2u) & (r11 == 0u) & (r12 == 0u) & (r13 == 1u)) puts("outcome 0 9 3 2 0 0 1");
    else if ((r7 == 0u) & (r8 == 9u) & (r9 == 3u) & (r10 == 3u) & (r11 == 0u) & (r12 == 1u) & (r13 == 1u)) puts("outcome 0 9 3 3 0 1 1");
    else if ((r7 == 8u) & (r8 == 0u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u) & (r13 == 1u)) puts("outcome 8 0 3 1 0 0 1");
    else assert(!"no other outcome is possible");
    return 0;
}
