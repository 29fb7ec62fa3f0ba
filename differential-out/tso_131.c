// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-YBuqcP/program.c:479: still open: whether a branch can go the other way, and 17 more goals   /tmp/.plait-YBuqcP/program.c:456: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=verified
// flags: --engine search --no-warmup --no-races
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
static uint32_t g1 = 0u;
static uint32_t g2 = 0u;
static uint32_t g3 = 0u;
static uint32_t g4 = 0u;

static void *f2(void *arg)
{
    word r4 = 0;
    word r5 = 0;
    word r6 = 0;
    word r91 = 0;
    word r92 = 0;
    r5 = g1;
    r6 = __atomic_load_n(&g1, memory_order_acquire);
    r4 = g0;
    r91 = plait_choose(0, 2u);
    if (r91 != 0u) {
        r5 = g0;
    }
    g2 = r4;
    g3 = r5;
    r92 = plait_choose(0, 1u);
    g4 = r6 ^ r92;
    return 0;
}

static void *f1(void *arg)
{
    word r4 = 0;
    word r93 = 0;
    __atomic_store_n(&g1, 2u, memory_order_relaxed);
    g0 = 1u;
    r93 = plait_choose(0, 1u);
    if (r93 != 1u) {
        g1 = r4 + 1u;
    }
    return 0;
}

int main(void)
{
    word r7 = 0;
    word r8 = 0;
    word r9 = 0;
    word r10 = 0;
    pthread_t t11;
    pthread_t t21;
    pthread_create(&t11, NULL, f1, (void *)(uintptr_t)0u);
    pthread_create(&t21, NULL, f2, (void *)(uintptr_t)1u);
    pthread_join(t11, NULL);
    pthread_join(t21, NULL);
    r7 = g2;
    r8 = g3;
    r9 = g4;
    r10 = g1;
    if ((r7 == 0u) & (r8 == 0u) & (r9 == 0u)) puts("outcome 0 0 0");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 1u)) puts("outcome 0 0 1");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 2u)) puts("outcome 0 0 2");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 3u)) puts("outcome 0 0 3");
    else if ((r7 == 0u) & (r8 == 1u) & (r9 == 0u)) puts("outcome 0 1 0");
    else if ((r7 == 0u) & (r8 == 1u) & (r9 == 1u)) puts("outcome 0 1 1");
    else if ((r7 == 0u) & (r8 == 1u) & (r9 == 2u)) puts("outcome 0 1 2");
    else if ((r7 == 0u) & (r8 == 1u) & (r9 == 3u)) puts("outcome 0 1 3");
    else if ((r7 == 0u) & (r8 == 2u) & (r9 == 2u)) puts("outcome 0 2 2");
    else if ((r7 == 0u) & (r8 == 2u) & (r9 == 3u)) puts("outcome 0 2 3");
    else if ((r7 == 1u) & (r8 == 0u) & (r9 == 0u)) puts("outcome 1 0 0");
    else if ((r7 == 1u) & (r8 == 0u) & (r9 == 1u)) puts("outcome 1 0 1");
    else if ((r7 == 1u) & (r8 == 0u) & (r9 == 2u)) puts("outcome 1 0 2");
    else if ((r7 == 1u) & (r8 == 0u) & (r9 == 3u)) puts("outcome 1 0 3");
    else if ((r7 == 1u) & (r8 == 1u) & (r9 == 0u)) puts("outcome 1 1 0");
    else if ((r7 == 1u) & (r8 == 1u) & (r9 == 1u)) puts("outcome 1 1 1");
    else if ((r7 == 1u) & (r8 == 1u) & (r9 == 2u)) puts("outcome 1 1 2");
    else if ((r7 == 1u) & (r8 == 1u) & (r9 == 3u)) puts("outcome 1 1 3");
    else if ((r7 == 1u) & (r8 == 2u) & (r9 == 0u)) puts("outcome 1 2 0");
    else if ((r7 == 1u) & (r8 == 2u) & (r9 == 1u)) puts("outcome 1 2 1");
    else if ((r7 == 1u) & (r8 == 2u) & (r9 == 2u)) puts("outcome 1 2 2");
    else if ((r7 == 1u) & (r8 == 2u) & (r9 == 3u)) puts("outcome 1 2 3");
    else assert(!"no other outcome is possible");
    return 0;
}
