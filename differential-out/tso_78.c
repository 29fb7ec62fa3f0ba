// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-vqzdyp/program.c:1154: still open: whether an access or unlock can be invalid, and 11 more goals   /tmp/.plait-vqzdyp/program.c:1105: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=verified
// flags: --engine search --no-folding --no-id-symmetry --no-races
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
static uint32_t *g2;
static uint32_t g3[] = {0u, 0u, 0u};
static uint32_t g4 = 0u;

static void *f2(void *arg)
{
    uint32_t *p1 = NULL;
    word r5 = 0;
    word r6 = 0;
    word r92 = 0;
    __atomic_store_n(&g0, 3u, memory_order_relaxed);
    p1 = __atomic_load_n(&g2, memory_order_acquire);
    r92 = plait_choose(0, 1u);
    if (r92 != 1u) {
        if (p1) {
            p1[r5 % 2u] = 1u;
        }
    }
    r6 = p1 == &g3[1u];
    __atomic_store_n(&g1, r6 + 1u, memory_order_release);
    g4 = r6;
    return 0;
}

static void *f1(void *arg)
{
    word r2 = (uintptr_t)arg;
    word r4 = 0;
    word r5 = 0;
    word r6 = 0;
    word r91 = 0;
    word r93 = 0;
    r5 = __atomic_load_n(&g0, memory_order_acquire);
    if (r2 == 0u) {
        r93 = plait_choose(0, 2u);
        if (r93 != 1u) {
            r6 = __atomic_load_n(&g1, memory_order_acquire);
        }
    }
    r4 = g0;
    if (r4 == 0u) {
        r5 = __atomic_load_n(&g1, memory_order_seq_cst);
        g0 = 3u;
    }
    r91 = plait_choose(0, 2u);
    if (r91 != 0u) {
        __atomic_store_n(&g2, &g3[r5 % 2u], memory_order_release);
    }
    return (void *)(uintptr_t)((((r4 * 8u) + r5) * 8u) + r6);
}

int main(void)
{
    word r7 = 0;
    word r8 = 0;
    word r9 = 0;
    word r10 = 0;
    word r11 = 0;
    word r12 = 0;
    pthread_t t11;
    pthread_t t21;
    pthread_create(&t11, NULL, f1, (void *)(uintptr_t)0u);
    pthread_create(&t21, NULL, f2, (void *)(uintptr_t)0u);
    pthread_join(t21, NULL);
    r8 = g4;
    { void *result; pthread_join(t11, &result); r7 = (uintptr_t)result; }
    r9 = g0;
    r10 = g1;
    r11 = g3[0u];
    r12 = g3[1u];
    if ((r7 == 0u) & (r8 == 0u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u)) puts("outcome 0 0 3 1 0 0");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 3u) & (r10 == 1u) & (r11 == 1u) & (r12 == 0u)) puts("outcome 0 0 3 1 1 0");
    else if ((r7 == 8u) & (r8 == 0u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u)) puts("outcome 8 0 3 1 0 0");
    else if ((r7 == 192u) & (r8 == 0u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u)) puts("outcome 192 0 3 1 0 0");
    else if ((r7 == 192u) & (r8 == 0u) & (r9 == 3u) & (r10 == 1u) & (r11 == 1u) & (r12 == 0u)) puts("outcome 192 0 3 1 1 0");
    else if ((r7 == 193u) & (r8 == 0u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u)) puts("outcome 193 0 3 1 0 0");
    else if ((r7 == 216u) & (r8 == 0u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u)) puts("outcome 216 0 3 1 0 0");
    else if ((r7 == 216u) & (r8 == 1u) & (r9 == 3u) & (r10 == 2u) & (r11 == 0u) & (r12 == 0u)) puts("outcome 216 1 3 2 0 0");
    else if ((r7 == 216u) & (r8 == 1u) & (r9 == 3u) & (r10 == 2u) & (r11 == 0u) & (r12 == 1u)) puts("outcome 216 1 3 2 0 1");
    else if ((r7 == 217u) & (r8 == 0u) & (r9 == 3u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u)) puts("outcome 217 0 3 1 0 0");
    else assert(!"no other outcome is possible");
    return 0;
}
