// plait: incomplete instead of a reachable violation (expected data-race; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-S47dEw/program.c:1360: still open: whether an access or unlock can be invalid, and 25 more goals   /tmp/.plait-S47dEw/program.c:1342: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=data-race
// flags: --engine search --no-warmup --no-folding --no-slicing --no-lb --no-one-reader --no-one-selection --no-value-sets --no-lazy-stutters --no-regions --no-local-steps --no-cycles --no-blurring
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
static pthread_mutex_t mutexes[] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};
static uint32_t g2 = 0u;
static _Atomic uint32_t g4 = 0u;

static void *f3(void *arg)
{
    return 0;
}

static void *f2(void *arg)
{
    word r5 = 0;
    word r7 = 0;
    word r8 = 0;
    pthread_mutex_lock(&mutexes[1u]);
    pthread_mutex_unlock(&mutexes[1u]);
    r7 = atomic_load_explicit(&g4, memory_order_relaxed);
    do {
        r8 = atomic_load_explicit(&g4, memory_order_relaxed);
    } while (r8 == 0u);
    pthread_barrier_wait(&meeting);
    if (1u && r7) {
        r5 = g2;
    }
    return (void *)(uintptr_t)r5;
}

static void *f1(void *arg)
{
    word r91 = 0;
    r91 = plait_choose(0, 1u);
    if (r91 != 1u) {
        g2 = 3u;
    }
    pthread_mutex_lock(&mutexes[1u]);
    pthread_mutex_unlock(&mutexes[1u]);
    pthread_barrier_wait(&meeting);
    atomic_store_explicit(&g4, 1u, memory_order_relaxed);
    return 0;
}

int main(void)
{
    word r9 = 0;
    pthread_t t1;
    pthread_t t2;
    pthread_t t3;
    pthread_barrier_init(&meeting, NULL, 1);
    pthread_create(&t1, NULL, f1, (void *)(uintptr_t)0u);
    pthread_create(&t2, NULL, f2, (void *)(uintptr_t)0u);
    pthread_create(&t3, NULL, f3, (void *)(uintptr_t)0u);
    pthread_join(t1, NULL);
    { void *result; pthread_join(t2, &result); r9 = (uintptr_t)result; }
    pthread_join(t3, NULL);
    if ((r9 == 0u)) puts("outcome 0");
    else if ((r9 == 3u)) puts("outcome 3");
    else assert(!"no other outcome is possible");
    return 0;
}
