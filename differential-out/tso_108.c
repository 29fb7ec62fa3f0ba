// plait: incomplete instead of a reachable violation (expected data-race; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-xwhG9Q/program.c:347: still open: whether an access or unlock can be invalid, and 30 more goals   /tmp/.plait-xwhG9Q/program.c:314: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=data-race
// flags: --engine search --no-warmup --no-folding --no-slicing --no-sbr --no-merged-clocks --no-local-steps --no-robustness --no-blurring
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
static pthread_barrier_t meeting;
static uint32_t g1 = 0u;
static _Atomic uint32_t g2 = 0u;
static _Atomic uint32_t g4 = 0u;

static void *f4(void *arg)
{
    pthread_barrier_wait(&meeting);
    return 0;
}

static void *f3(void *arg)
{
    word r9 = 0;
    do {
        r9 = atomic_load_explicit(&g4, memory_order_relaxed);
    } while (r9 == 0u);
    pthread_barrier_wait(&meeting);
    return 0;
}

static void *f2(void *arg)
{
    word r7 = 0;
    word r8 = 0;
    word r91 = 0;
    word r92 = 0;
    atomic_fetch_add_explicit(&g2, 1u, memory_order_acq_rel);
    r91 = plait_choose(0, 1u);
    if (r91 != 0u) {
        r7 = atomic_load_explicit(&g4, memory_order_relaxed);
    }
    do {
        r8 = atomic_load_explicit(&g4, memory_order_relaxed);
    } while (r8 == 0u);
    pthread_barrier_wait(&meeting);
    if (1u && r7) {
        r92 = plait_choose(0, 1u);
        g1 = 3u ^ r92;
    }
    return 0;
}

static void *f1(void *arg)
{
    word r5 = 0;
    r5 = g1;
    atomic_fetch_add_explicit(&g2, 1u, memory_order_acq_rel);
    pthread_barrier_wait(&meeting);
    atomic_store_explicit(&g4, 1u, memory_order_relaxed);
    return (void *)(uintptr_t)r5;
}

int main(void)
{
    word r10 = 0;
    pthread_t t1;
    pthread_t t2;
    pthread_t t3;
    pthread_t t4;
    pthread_barrier_init(&meeting, NULL, 2);
    pthread_create(&t1, NULL, f1, (void *)(uintptr_t)0u);
    pthread_create(&t2, NULL, f2, (void *)(uintptr_t)0u);
    pthread_create(&t3, NULL, f3, (void *)(uintptr_t)0u);
    pthread_create(&t4, NULL, f4, (void *)(uintptr_t)0u);
    { void *result; pthread_join(t1, &result); r10 = (uintptr_t)result; }
    pthread_join(t2, NULL);
    pthread_join(t3, NULL);
    pthread_join(t4, NULL);
    if ((r10 == 0u)) puts("outcome 0");
    else assert(!"no other outcome is possible");
    return 0;
}
