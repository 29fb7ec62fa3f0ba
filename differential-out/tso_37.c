// plait: incomplete instead of no violation (expected verified; the state search gave up; with --engine auto the solver takes over   /tmp/.plait-bxHgC1/program.c:1318: still open: whether a branch can go the other way, and 5 more goals   /tmp/.plait-bxHgC1/program.c:1254: this input has more than 4096 values, so only the solver takes it, and that unrolls loops; narrow its range; only in its batch).
// expect: tso=verified
// flags: --engine search --no-warmup --no-address-sharing --no-pass-through --no-narrow-values --no-lb --no-sbr --no-value-sets --no-brief-mutexes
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
static _Atomic uint32_t g1 = 0u;
static uint32_t g2 = 0u;
static uint32_t g3 = 0u;
static uint32_t g4 = 0u;
static uint32_t g5 = 0u;
static uint32_t g6 = 0u;
static uint32_t g7 = 0u;
static uint32_t g8 = 0u;

static void *f2(void *arg)
{
    word r4 = 0;
    word r5 = 0;
    word r6 = 0;
    word r91 = 0;
    word r92 = 0;
    word r93 = 0;
    atomic_store_explicit(&g1, r6 + 1u, memory_order_relaxed);
    atomic_store_explicit(&g1, r4 + 1u, memory_order_release);
    r5 = __atomic_load_n(&g2, memory_order_acquire);
    r6 = atomic_load_explicit(&g1, memory_order_acquire);
    if (r6 < 1u) {
        atomic_store_explicit(&g0, 3u, memory_order_relaxed);
    } else {
        r4 = atomic_load_explicit(&g1, memory_order_acquire);
        r93 = plait_choose(0, 1u);
        if (r93 != 0u) {
            r91 = plait_choose(0, 2u);
            if (r91 != 1u) {
                if (r5 != 1u) {
                    r5 = atomic_load_explicit(&g0, memory_order_acquire);
                }
            }
        }
    }
    g6 = r4;
    g7 = r5;
    r92 = plait_choose(0, 2u);
    g8 = r6 ^ r92;
    return 0;
}

static void *f1(void *arg)
{
    word r2 = (uintptr_t)arg;
    word r4 = 0;
    word r5 = 0;
    word r6 = 0;
    __atomic_store_n(&g2, 3u, memory_order_release);
    if ((word)(r2 == r5) && (word)(r5 == r5)) {
        r6 = atomic_load_explicit(&g0, memory_order_relaxed);
        if (r6 != 0u) {
            r4 = atomic_load_explicit(&g1, memory_order_acquire);
            r5 = atomic_load_explicit(&g0, memory_order_acquire);
        }
    }
    r6 = atomic_load_explicit(&g1, memory_order_acquire);
    g3 = r4;
    g4 = r5;
    g5 = r6;
    return 0;
}

int main(void)
{
    word r7 = 0;
    word r8 = 0;
    word r9 = 0;
    word r10 = 0;
    word r11 = 0;
    word r12 = 0;
    word r13 = 0;
    word r14 = 0;
    word r15 = 0;
    pthread_t t11;
    pthread_t t21;
    pthread_create(&t11, NULL, f1, (void *)(uintptr_t)1u);
    pthread_create(&t21, NULL, f2, (void *)(uintptr_t)0u);
    pthread_join(t21, NULL);
    r10 = g6;
    r11 = g7;
    r12 = g8;
    pthread_join(t11, NULL);
    r7 = g3;
    r8 = g4;
    r9 = g5;
    r13 = atomic_load_explicit(&g0, memory_order_seq_cst);
    r14 = atomic_load_explicit(&g1, memory_order_seq_cst);
    r15 = g2;
    if ((r7 == 0u) & (r8 == 0u) & (r9 == 0u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 0 1 0 0 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 0u) & (r10 == 1u) & (r11 == 0u) & (r12 == 1u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 0 1 0 1 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 0u) & (r10 == 1u) & (r11 == 0u) & (r12 == 3u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 0 1 0 3 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 0u) & (r10 == 1u) & (r11 == 3u) & (r12 == 0u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 0 1 3 0 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 0u) & (r10 == 1u) & (r11 == 3u) & (r12 == 1u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 0 1 3 1 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 0u) & (r10 == 1u) & (r11 == 3u) & (r12 == 3u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 0 1 3 3 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 1u) & (r10 == 1u) & (r11 == 0u) & (r12 == 0u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 1 1 0 0 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 1u) & (r10 == 1u) & (r11 == 0u) & (r12 == 1u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 1 1 0 1 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 1u) & (r10 == 1u) & (r11 == 0u) & (r12 == 3u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 1 1 0 3 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 1u) & (r10 == 1u) & (r11 == 3u) & (r12 == 0u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 1 1 3 0 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 1u) & (r10 == 1u) & (r11 == 3u) & (r12 == 1u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 1 1 3 1 0 1 3");
    else if ((r7 == 0u) & (r8 == 0u) & (r9 == 1u) & (r10 == 1u) & (r11 == 3u) & (r12 == 3u) & (r13 == 0u) & (r14 == 1u) & (r15 == 3u)) puts("outcome 0 0 1 1 3 3 0 1 3");
    else assert(!"no other outcome is possible");
    return 0;
}
