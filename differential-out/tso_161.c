// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-3l2cJp/program.c:1347: still open: whether a branch can go the other way, and 7 more goals   /tmp/.plait-3l2cJp/program.c:1312: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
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
static sem_t permits;
static _Atomic uint32_t g0 = 3u;
static uint32_t g1 = 0u;
static uint32_t g2 = 0u;
static uint32_t g3 = 0u;
static uint32_t g4 = 0u;

static void *f3(void *arg)
{
    word r4 = 0;
    word r6 = 0;
    word r91 = 0;
    sem_wait(&permits);
    r6 = g2;
    g2 = r6 + 2u;
    sem_post(&permits);
    r6 = atomic_load_explicit(&g0, memory_order_acquire);
    r91 = plait_choose(0, 2u);
    if (r91 != 0u) {
        r4 = __atomic_load_n(&g1, memory_order_relaxed);
    }
    g3 = r4;
    g4 = r6;
    return 0;
}

static void *f2(void *arg)
{
    word r5 = 0;
    word r92 = 0;
    sem_wait(&permits);
    r5 = g2;
    r92 = plait_choose(0, 1u);
    g2 = (r5 + 1u) ^ r92;
    sem_post(&permits);
    r5 = atomic_load_explicit(&g0, memory_order_seq_cst);
    __atomic_store_n(&g1, 3u, memory_order_seq_cst);
    return (void *)(uintptr_t)r5;
}

static void *f1(void *arg)
{
    word r4 = 0;
    r4 = __atomic_load_n(&g1, memory_order_seq_cst);
    return (void *)(uintptr_t)r4;
}

int main(void)
{
    word r7 = 0;
    word r8 = 0;
    word r9 = 0;
    word r10 = 0;
    word r11 = 0;
    pthread_t t11;
    pthread_t t21;
    pthread_t t31;
    sem_init(&permits, 0, 1);
    pthread_create(&t11, NULL, f1, (void *)(uintptr_t)0u);
    pthread_create(&t21, NULL, f2, (void *)(uintptr_t)1u);
    pthread_create(&t31, NULL, f3, (void *)(uintptr_t)1u);
    { void *result; pthread_join(t21, &result); r8 = (uintptr_t)result; }
    { void *result; pthread_join(t11, &result); r7 = (uintptr_t)result; }
    pthread_join(t31, NULL);
    r9 = g3;
    r10 = g4;
    r11 = g2;
    if ((r7 == 0u) & (r8 == 3u) & (r9 == 0u) & (r10 == 3u) & (r11 == 2u)) puts("outcome 0 3 0 3 2");
    else if ((r7 == 0u) & (r8 == 3u) & (r9 == 0u) & (r10 == 3u) & (r11 == 3u)) puts("outcome 0 3 0 3 3");
    else if ((r7 == 0u) & (r8 == 3u) & (r9 == 3u) & (r10 == 3u) & (r11 == 2u)) puts("outcome 0 3 3 3 2");
    else if ((r7 == 0u) & (r8 == 3u) & (r9 == 3u) & (r10 == 3u) & (r11 == 3u)) puts("outcome 0 3 3 3 3");
    else if ((r7 == 3u) & (r8 == 3u) & (r9 == 0u) & (r10 == 3u) & (r11 == 2u)) puts("outcome 3 3 0 3 2");
    else if ((r7 == 3u) & (r8 == 3u) & (r9 == 0u) & (r10 == 3u) & (r11 == 3u)) puts("outcome 3 3 0 3 3");
    else if ((r7 == 3u) & (r8 == 3u) & (r9 == 3u) & (r10 == 3u) & (r11 == 2u)) puts("outcome 3 3 3 3 2");
    else if ((r7 == 3u) & (r8 == 3u) & (r9 == 3u) & (r10 == 3u) & (r11 == 3u)) puts("outcome 3 3 3 3 3");
    else assert(!"no other outcome is possible");
    return 0;
}
