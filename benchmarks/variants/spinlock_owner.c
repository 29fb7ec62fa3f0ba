/* Spinlock that records its owner, scaled by threads.
 * N is the number of threads: every fourth waits for the lock, and the others try once.
 * Asserts that the holder is the recorded owner, and that every waiting thread got in.
 * -DBUG tests and sets in two steps.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

static atomic_int owner; /* 0 if the lock is free */
static int entries;

static int trylock(int me)
{
#ifdef BUG
    if (atomic_load_explicit(&owner, memory_order_acquire))
        return 0;
    atomic_store_explicit(&owner, me, memory_order_relaxed);
    return 1;
#else
    int nobody = 0;
    return atomic_compare_exchange_strong_explicit(
        &owner, &nobody, me, memory_order_acquire, memory_order_relaxed);
#endif
}

static void unlock(int me)
{
    int holder = atomic_load_explicit(&owner, memory_order_relaxed);

    assert(holder == me);
    atomic_store_explicit(&owner, 0, memory_order_release);
}

static void *worker(void *arg)
{
    int me = (int)(intptr_t)arg + 1;

    if (me % 4 == 1) {
        while (!trylock(me))
            ;
    } else if (!trylock(me)) {
        return NULL;
    }
    entries++;
    unlock(me);
    return NULL;
}

int main(void)
{
    pthread_t t[N];

    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
    assert((N + 3) / 4 <= entries && entries <= N);
    return 0;
}
