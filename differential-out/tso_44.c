// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-JMwx9p/program.c:152: still open: whether a branch can go the other way, and 18 more goals   /tmp/.plait-JMwx9p/program.c:99: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=verified
// flags: --engine search --no-warmup --no-sbr --no-merged-clocks --no-dead-cells --no-drafts --no-dead-selections --no-idle-values --no-shifts --no-early-stores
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
static uint32_t g2 = 0u;
static _Atomic uint32_t g3 = 0u;
static uint32_t g4 = 0u;

static void *f3(void *arg)
{
    word r4 = 0;
    word r5 = 0;
    word r6 = 0;
    word r91 = 0;
    r6 = atomic_load_explicit(&g3, memory_order_acquire);
    if (r6 & 3u) {
        r4 = g2;
        r91 = plait_choose(0, 1u);
        g2 = (r4 + 2u) ^ r91;
    }
    __atomic_store_n(&g1, 2u, memory_order_release);
    r5 = atomic_load_explicit(&g0, memory_order_relaxed);
    return (void *)(uintptr_t)((((r4 * 8u) + r5) * 8u) + r6);
}

static void *f2(void *arg)
{
    word r5 = 0;
    r5 = g2;
    g2 = r5 + 3u;
    atomic_thread_fence(memory_order_seq_cst);
    atomic_store_explicit(&g3, 1u, memory_order_release);
    atomic_store_explicit(&g3, 2u, memory_order_relaxed);
    atomic_store_explicit(&g0, 2u, memory_order_release);
    g4 = r5;
    return 0;
}

static void *f1(void *arg)
{
    word r5 = 0;
    word r6 = 0;
    pthread_t t0;
    __atomic_store_n(&g1, 2u, memory_order_release);
    atomic_fetch_or_explicit(&g3, 4u, memory_order_release);
    pthread_create(&t0, NULL, f3, (void *)(uintptr_t)r5);
    { void *result; pthread_join(t0, &result); r6 = (uintptr_t)result; }
    return (void *)(uintptr_t)r6;
}

int main(void)
{
    word r8 = 0;
    word r9 = 0;
    word r10 = 0;
    word r11 = 0;
    word r12 = 0;
    word r13 = 0;
    pthread_t t11;
    pthread_t t21;
    pthread_create(&t11, NULL, f1, (void *)(uintptr_t)0u);
    pthread_create(&t21, NULL, f2, (void *)(uintptr_t)1u);
    pthread_join(t21, NULL);
    r9 = g4;
    { void *result; pthread_join(t11, &result); r8 = (uintptr_t)result; }
    r10 = atomic_load_explicit(&g0, memory_order_seq_cst);
    r11 = g1;
    r12 = g2;
    r13 = atomic_load_explicit(&g3, memory_order_seq_cst);
    if ((r8 == 4u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 3u) & (r13 == 2u)) puts("outcome 4 0 2 2 3 2");
    else if ((r8 == 20u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 3u) & (r13 == 2u)) puts("outcome 20 0 2 2 3 2");
    else if ((r8 == 193u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 4u) & (r13 == 2u)) puts("outcome 193 0 2 2 4 2");
    else if ((r8 == 193u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 5u) & (r13 == 2u)) puts("outcome 193 0 2 2 5 2");
    else if ((r8 == 194u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 4u) & (r13 == 2u)) puts("outcome 194 0 2 2 4 2");
    else if ((r8 == 194u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 5u) & (r13 == 2u)) puts("outcome 194 0 2 2 5 2");
    else if ((r8 == 197u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 4u) & (r13 == 2u)) puts("outcome 197 0 2 2 4 2");
    else if ((r8 == 197u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 5u) & (r13 == 2u)) puts("outcome 197 0 2 2 5 2");
    else if ((r8 == 198u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 4u) & (r13 == 6u)) puts("outcome 198 0 2 2 4 6");
    else if ((r8 == 198u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 5u) & (r13 == 6u)) puts("outcome 198 0 2 2 5 6");
    else if ((r8 == 209u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 4u) & (r13 == 2u)) puts("outcome 209 0 2 2 4 2");
    else if ((r8 == 209u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 5u) & (r13 == 2u)) puts("outcome 209 0 2 2 5 2");
    else if ((r8 == 210u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 4u) & (r13 == 2u)) puts("outcome 210 0 2 2 4 2");
    else if ((r8 == 210u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 5u) & (r13 == 2u)) puts("outcome 210 0 2 2 5 2");
    else if ((r8 == 213u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 4u) & (r13 == 2u)) puts("outcome 213 0 2 2 4 2");
    else if ((r8 == 213u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 5u) & (r13 == 2u)) puts("outcome 213 0 2 2 5 2");
    else if ((r8 == 214u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 4u) & (r13 == 6u)) puts("outcome 214 0 2 2 4 6");
    else if ((r8 == 214u) & (r9 == 0u) & (r10 == 2u) & (r11 == 2u) & (r12 == 5u) & (r13 == 6u)) puts("outcome 214 0 2 2 5 6");
    else assert(!"no other outcome is possible");
    return 0;
}
