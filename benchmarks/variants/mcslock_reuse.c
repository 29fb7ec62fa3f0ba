/* Mellor-Crummey and Scott lock whose queue nodes are used again.
 * N is the number of threads; each adds its number to a sum, and the first two do so
 * twice. Asserts the final sum.
 * -DBUG does not clear the grant that a node got the time before.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

struct waiter {
    _Atomic(struct waiter *) next;
    atomic_int granted;
};

static _Atomic(struct waiter *) last;
static struct waiter waiters[N];
static int sum;

static void acquire(struct waiter *me)
{
    atomic_store_explicit(&me->next, NULL, memory_order_relaxed);
#ifndef BUG
    atomic_store_explicit(&me->granted, 0, memory_order_relaxed);
#endif

    struct waiter *ahead = atomic_exchange_explicit(&last, me, memory_order_acq_rel);
    if (!ahead)
        return;
    atomic_store_explicit(&ahead->next, me, memory_order_release);
    while (!atomic_load_explicit(&me->granted, memory_order_acquire))
        ;
}

static void release(struct waiter *me)
{
    struct waiter *expected = me;

    if (atomic_compare_exchange_strong_explicit(
            &last, &expected, NULL, memory_order_release, memory_order_relaxed))
        return;

    struct waiter *behind;
    while (!(behind = me->next)) /* an atomic load */
        ;
    atomic_store_explicit(&behind->granted, 1, memory_order_release);
}

static void *worker(void *arg)
{
    int id = (int)(intptr_t)arg;

    for (int i = 0; i < (id < 2 ? 2 : 1); i++) {
        acquire(&waiters[id]);
        sum += id + 1;
        release(&waiters[id]);
    }
    return NULL;
}

int main(void)
{
    pthread_t t[N];

    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
    assert(sum == N * (N + 1) / 2 + 1 + 2);
    return 0;
}
