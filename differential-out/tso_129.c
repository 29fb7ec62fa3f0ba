// plait: incomplete instead of a reachable violation (expected data-race; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-YBuqcP/program.c:309: still open: whether a branch can go the other way, and 2 more goals   /tmp/.plait-YBuqcP/program.c:308: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=data-race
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
static uint32_t g3 = 0u;
static _Atomic uint32_t g4 = 0u;

static void *f3(void *arg)
{
    sem_post(&permits);
    return 0;
}

static void *f2(void *arg)
{
    word r5 = 0;
    word r7 = 0;
    word r8 = 0;
    word r91 = 0;
    word r92 = 0;
    sem_wait(&permits);
    r91 = plait_choose(0, 1u);
    if (r91 != 0u) {
        r7 = atomic_load_explicit(&g4, memory_order_relaxed);
    }
    do {
        r8 = atomic_load_explicit(&g4, memory_order_relaxed);
    } while (r8 == 0u);
    if (1u && r7) {
        r92 = plait_choose(0, 1u);
        if (r92 != 1u) {
            r5 = g3;
        }
    }
    return (void *)(uintptr_t)r5;
}

static void *f1(void *arg)
{
    sem_post(&permits);
    g3 = 2u;
    atomic_store_explicit(&g4, 1u, memory_order_relaxed);
    return 0;
}

int main(void)
{
    word r9 = 0;
    pthread_t t1;
    pthread_t t2;
    pthread_t t3;
    sem_init(&permits, 0, 0);
    pthread_create(&t1, NULL, f1, (void *)(uintptr_t)0u);
    pthread_create(&t2, NULL, f2, (void *)(uintptr_t)0u);
    pthread_create(&t3, NULL, f3, (void *)(uintptr_t)0u);
    pthread_join(t1, NULL);
    { void *result; pthread_join(t2, &result); r9 = (uintptr_t)result; }
    pthread_join(t3, NULL);
    if ((r9 == 0u)) puts("outcome 0");
    else if ((r9 == 2u)) puts("outcome 2");
    else assert(!"no other outcome is possible");
    return 0;
}
