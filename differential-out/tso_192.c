// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-K4vrLN/program.c:745: still open: whether a branch can go the other way, and 4 more goals   /tmp/.plait-K4vrLN/program.c:697: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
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
static _Atomic uint32_t g0 = 0u;
static uint32_t g1 = 0u;
static _Atomic uint32_t g2 = 0u;
static uint32_t g3 = 0u;
static uint32_t g4 = 0u;
static uint32_t g5 = 0u;

static void *f3(void *arg)
{
    word r5 = 0;
    atomic_store_explicit(&g0, r5 + 1u, memory_order_seq_cst);
    r5 = g1;
    g1 = r5 + 1u;
    atomic_thread_fence(memory_order_seq_cst);
    atomic_store_explicit(&g2, 1u, memory_order_release);
    g5 = r5;
    return 0;
}

static void *f2(void *arg)
{
    word r5 = 0;
    word r6 = 0;
    word r91 = 0;
    word r92 = 0;
    atomic_store_explicit(&g0, 1u, memory_order_seq_cst);
    r92 = plait_choose(0, 2u);
    if (r92 != 0u) {
        r91 = plait_choose(0, 1u);
        if (r91 != 1u) {
            atomic_thread_fence(memory_order_acquire);
        }
    }
    r5 = atomic_load_explicit(&g0, memory_order_seq_cst);
    r6 = atomic_fetch_or_explicit(&g2, 0u, memory_order_seq_cst);
    if (r6 & 3u) {
        g1 = 3u;
    }
    g3 = r5;
    g4 = r6;
    return 0;
}

static void *f1(void *arg)
{
    word r4 = 0;
    word r6 = 0;
    atomic_store_explicit(&g0, r6 + 1u, memory_order_seq_cst);
    atomic_thread_fence(memory_order_acquire);
    r4 = atomic_load_explicit(&g0, memory_order_relaxed);
    atomic_fetch_or_explicit(&g2, 4u, memory_order_relaxed);
    return (void *)(uintptr_t)r4;
}

int main(void)
{
    word r8 = 0;
    word r9 = 0;
    word r10 = 0;
    word r11 = 0;
    word r12 = 0;
    pthread_t t11;
    pthread_t t21;
    pthread_t t31;
    pthread_create(&t11, NULL, f1, (void *)(uintptr_t)0u);
    pthread_create(&t21, NULL, f2, (void *)(uintptr_t)0u);
    pthread_create(&t31, NULL, f3, (void *)(uintptr_t)0u);
    { void *result; pthread_join(t11, &result); r8 = (uintptr_t)result; }
    pthread_join(t21, NULL);
    r9 = g3;
    r10 = g4;
    pthread_join(t31, NULL);
    r11 = g5;
    r12 = atomic_load_explicit(&g0, memory_order_seq_cst);
    if ((r8 == 1u) & (r9 == 1u) & (r10 == 0u) & (r11 == 0u) & (r12 == 1u)) puts("outcome 1 1 0 0 1");
    else if ((r8 == 1u) & (r9 == 1u) & (r10 == 1u) & (r11 == 0u) & (r12 == 1u)) puts("outcome 1 1 1 0 1");
    else if ((r8 == 1u) & (r9 == 1u) & (r10 == 4u) & (r11 == 0u) & (r12 == 1u)) puts("outcome 1 1 4 0 1");
    else if ((r8 == 1u) & (r9 == 1u) & (r10 == 5u) & (r11 == 0u) & (r12 == 1u)) puts("outcome 1 1 5 0 1");
    else assert(!"no other outcome is possible");
    return 0;
}
