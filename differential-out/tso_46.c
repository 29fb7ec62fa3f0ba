// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-JMwx9p/program.c:344: still open: whether a branch can go the other way, and 5 more goals   /tmp/.plait-JMwx9p/program.c:322: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=verified
// flags: --engine search --no-warmup --no-pass-through --no-sbr --no-one-selection --no-merged-clocks --no-rolling --no-drafts --no-regions --no-brief-mutexes --no-id-symmetry --no-dead-selections --no-cycles --no-idle-values --no-shifts --no-dominance --jobs 2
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

typedef uint64_t word;
static pthread_barrier_t meeting;
static pthread_mutex_t mutexes[] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};
void __VERIFIER_assume(int);
static uint64_t g1 = 0u;
static _Atomic uint32_t g3 = 0u;

static void *f3(void *arg)
{
    word r92 = 0;
    g1 = 1ul;
    pthread_mutex_lock(&mutexes[1ul]);
    pthread_mutex_unlock(&mutexes[1ul]);
    pthread_barrier_wait(&meeting);
    r92 = plait_choose(0, 1ul);
    atomic_store_explicit(&g3, 1ul ^ r92, memory_order_relaxed);
    pthread_barrier_wait(&meeting);
    return 0;
}

static void *f2(void *arg)
{
    return 0;
}

static void *f1(void *arg)
{
    word r5 = 0;
    word r91 = 0;
    word r93 = 0;
    pthread_mutex_lock(&mutexes[1ul]);
    pthread_mutex_unlock(&mutexes[1ul]);
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    if (1ul) {
        r93 = plait_choose(0, 1ul);
        r91 = plait_choose(0, 1ul);
        __VERIFIER_assume(!!(r91 != 1ul));
        if (r93 != 1ul) {
            r5 = g1;
        }
    }
    return (void *)(uintptr_t)r5;
}

int main(void)
{
    word r7 = 0;
    pthread_t t1;
    pthread_t t2;
    pthread_t t3;
    pthread_barrier_init(&meeting, NULL, 2);
    pthread_create(&t1, NULL, f1, (void *)(uintptr_t)0ul);
    pthread_create(&t2, NULL, f2, (void *)(uintptr_t)0ul);
    pthread_create(&t3, NULL, f3, (void *)(uintptr_t)0ul);
    { void *result; pthread_join(t1, &result); r7 = (uintptr_t)result; }
    pthread_join(t2, NULL);
    pthread_join(t3, NULL);
    if ((r7 == 0ul)) puts("outcome 0");
    else if ((r7 == 1ul)) puts("outcome 1");
    else assert(!"no other outcome is possible");
    return 0;
}
