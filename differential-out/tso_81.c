// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-vqzdyp/program.c:1409: still open: whether an access or unlock can be invalid, and 13 more goals   /tmp/.plait-vqzdyp/program.c:1413: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=verified
// flags: --engine search --no-warmup --no-folding --no-lb --no-transactions --no-symmetry --no-one-reader --no-robustness --no-dominance --weak-cas-failures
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
static pthread_mutex_t mutexes[] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static _Atomic uint32_t g0 = 0u;
static _Atomic uint32_t g1 = 0u;
static _Atomic uint32_t g2[] = {0u, 0u, 0u};
static uint32_t g3[] = {0u, 0u};
static uint32_t g4 = 0u;
static uint32_t g5 = 0u;

static void *f2(void *arg)
{
    word r4 = 0;
    word r6 = 0;
    word r91 = 0;
    r91 = plait_choose(0, 2u);
    if (r91 != 1u) {
        atomic_store_explicit(&g2[r4 % 3u], 2u, memory_order_release);
    }
    r6 = atomic_load_explicit(&g2[2u], memory_order_relaxed);
    pthread_mutex_lock(&mutexes[0u]);
    r4 = g3[0u];
    g3[0u] = r4 + 3u;
    pthread_mutex_unlock(&mutexes[0u]);
    g4 = r4;
    g5 = r6;
    return 0;
}

static void *f1(void *arg)
{
    word r4 = 0;
    word r5 = 0;
    word r6 = 0;
    word r7 = 0;
    atomic_store_explicit(&g2[2u], 3u, memory_order_release);
    r5 = atomic_load_explicit(&g1, memory_order_acquire);
    for (r7 = 0; r7 < (r5 % 3u); r7++) {
        atomic_store_explicit(&g2[0u], 3u, memory_order_relaxed);
    }
    r6 = atomic_load_explicit(&g2[r4 % 3u], memory_order_seq_cst);
    return (void *)(uintptr_t)((r5 * 8u) + r6);
}

int main(void)
{
    word r8 = 0;
    word r9 = 0;
    word r10 = 0;
    word r11 = 0;
    word r12 = 0;
    word r13 = 0;
    word r14 = 0;
    word r15 = 0;
    word r92 = 0;
    pthread_t t11;
    pthread_t t21;
    pthread_create(&t11, NULL, f1, (void *)(uintptr_t)1u);
    pthread_create(&t21, NULL, f2, (void *)(uintptr_t)1u);
    { void *result; pthread_join(t11, &result); r8 = (uintptr_t)result; }
    pthread_join(t21, NULL);
    r92 = plait_choose(0, 2u);
    if (r92 != 1u) {
        r9 = g4;
    }
    r10 = g5;
    r11 = atomic_load_explicit(&g0, memory_order_seq_cst);
    r12 = atomic_load_explicit(&g1, memory_order_seq_cst);
    r13 = atomic_load_explicit(&g2[1u], memory_order_seq_cst);
    r14 = atomic_load_explicit(&g2[2u], memory_order_seq_cst);
    r15 = g3[0u];
    if ((r8 == 0u) & (r9 == 0u) & (r10 == 0u) & (r11 == 0u) & (r12 == 0u) & (r13 == 0u) & (r14 == 3u) & (r15 == 3u)) puts("outcome 0 0 0 0 0 0 3 3");
    else if ((r8 == 0u) & (r9 == 0u) & (r10 == 3u) & (r11 == 0u) & (r12 == 0u) & (r13 == 0u) & (r14 == 3u) & (r15 == 3u)) puts("outcome 0 0 3 0 0 0 3 3");
    else if ((r8 == 2u) & (r9 == 0u) & (r10 == 0u) & (r11 == 0u) & (r12 == 0u) & (r13 == 0u) & (r14 == 3u) & (r15 == 3u)) puts("outcome 2 0 0 0 0 0 3 3");
    else if ((r8 == 2u) & (r9 == 0u) & (r10 == 3u) & (r11 == 0u) & (r12 == 0u) & (r13 == 0u) & (r14 == 3u) & (r15 == 3u)) puts("outcome 2 0 3 0 0 0 3 3");
    else assert(!"no other outcome is possible");
    return 0;
}
