// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-vqzdyp/program.c:394: still open: whether a branch can go the other way, and 5 more goals   /tmp/.plait-vqzdyp/program.c:393: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=verified
// flags: --engine search --no-warmup --no-pass-through --no-narrow-values --no-sbr --no-transactions --no-independence --no-one-selection --no-merged-clocks --no-dead-cells --no-value-sets --no-rolling --no-drafts --no-regions --no-brief-mutexes --no-dead-selections --no-idle-values --no-robustness --no-blurring --no-races --weak-cas-failures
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
static pthread_mutex_t mutexes[] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static uint64_t g0 = 0u;
static uint32_t g1[] = {0u, 0u};
static uint64_t g2 = 0u;

static void *f3(void *arg)
{
    word r4 = 0;
    word r5 = 0;
    word r6 = 0;
    pthread_mutex_lock(&mutexes[1ul]);
    r6 = g1[1ul];
    g1[1ul] = r6 + 1ul;
    pthread_mutex_unlock(&mutexes[1ul]);
    pthread_mutex_lock(&mutexes[1ul]);
    r4 = g1[1ul];
    g1[1ul] = r4 + 2ul;
    r5 = __atomic_load_n(&g0, memory_order_seq_cst);
    pthread_mutex_unlock(&mutexes[1ul]);
    return (void *)(uintptr_t)((((r4 * 8ul) + r5) * 8ul) + r6);
}

static void *f2(void *arg)
{
    word r5 = 0;
    r5 = __atomic_exchange_n(&g0, 2ul, memory_order_seq_cst);
    g2 = r5;
    return 0;
}

static void *f1(void *arg)
{
    __atomic_fetch_or(&g0, 3ul, memory_order_seq_cst);
    return 0;
}

int main(void)
{
    word r7 = 0;
    word r8 = 0;
    word r9 = 0;
    word r10 = 0;
    word r91 = 0;
    pthread_t t11;
    pthread_t t21;
    pthread_t t31;
    pthread_create(&t11, NULL, f1, (void *)(uintptr_t)0ul);
    pthread_create(&t21, NULL, f2, (void *)(uintptr_t)0ul);
    pthread_create(&t31, NULL, f3, (void *)(uintptr_t)1ul);
    { void *result; pthread_join(t31, &result); r8 = (uintptr_t)result; }
    pthread_join(t11, NULL);
    pthread_join(t21, NULL);
    r7 = g2;
    r9 = g1[0ul];
    r91 = plait_choose(0, 1ul);
    if (r91 != 1ul) {
        r10 = g1[1ul];
    }
    if ((r7 == 0ul) & (r8 == 64ul) & (r9 == 0ul) & (r10 == 0ul)) puts("outcome 0 64 0 0");
    else if ((r7 == 0ul) & (r8 == 64ul) & (r9 == 0ul) & (r10 == 3ul)) puts("outcome 0 64 0 3");
    else if ((r7 == 0ul) & (r8 == 80ul) & (r9 == 0ul) & (r10 == 0ul)) puts("outcome 0 80 0 0");
    else if ((r7 == 0ul) & (r8 == 80ul) & (r9 == 0ul) & (r10 == 3ul)) puts("outcome 0 80 0 3");
    else if ((r7 == 0ul) & (r8 == 88ul) & (r9 == 0ul) & (r10 == 0ul)) puts("outcome 0 88 0 0");
    else if ((r7 == 0ul) & (r8 == 88ul) & (r9 == 0ul) & (r10 == 3ul)) puts("outcome 0 88 0 3");
    else if ((r7 == 3ul) & (r8 == 64ul) & (r9 == 0ul) & (r10 == 0ul)) puts("outcome 3 64 0 0");
    else if ((r7 == 3ul) & (r8 == 64ul) & (r9 == 0ul) & (r10 == 3ul)) puts("outcome 3 64 0 3");
    else if ((r7 == 3ul) & (r8 == 80ul) & (r9 == 0ul) & (r10 == 0ul)) puts("outcome 3 80 0 0");
    else if ((r7 == 3ul) & (r8 == 80ul) & (r9 == 0ul) & (r10 == 3ul)) puts("outcome 3 80 0 3");
    else if ((r7 == 3ul) & (r8 == 88ul) & (r9 == 0ul) & (r10 == 0ul)) puts("outcome 3 88 0 0");
    else if ((r7 == 3ul) & (r8 == 88ul) & (r9 == 0ul) & (r10 == 3ul)) puts("outcome 3 88 0 3");
    else assert(!"no other outcome is possible");
    return 0;
}
