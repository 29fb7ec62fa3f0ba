/* Atomic count of bytes in use, with a monitor.
 * N is the number of workers; each charges a size of its own, and every other one refunds
 * it. The monitor asserts that the count is in range, and main the final value.
 * -DBUG refunds with a load and a store.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

#define LARGEST 64

static atomic_int in_use;

static int size_of(int id)
{
    return LARGEST >> id % 4;
}

static void refund(int size)
{
#ifdef BUG
    int now = atomic_load_explicit(&in_use, memory_order_relaxed);
    atomic_store_explicit(&in_use, now - size, memory_order_relaxed);
#else
    atomic_fetch_sub_explicit(&in_use, size, memory_order_relaxed);
#endif
}

static void *worker(void *arg)
{
    int id = (int)(intptr_t)arg;

    atomic_fetch_add_explicit(&in_use, size_of(id), memory_order_relaxed);
    if (id % 2)
        refund(size_of(id));
    return NULL;
}

static void *monitor(void *arg)
{
    int now = atomic_load_explicit(&in_use, memory_order_relaxed);

    assert(0 <= now && now <= N * LARGEST);
    return arg;
}

int main(void)
{
    pthread_t t[N], m;

    pthread_create(&m, NULL, monitor, NULL);
    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
    pthread_join(m, NULL);

    int kept = 0;
    for (int i = 0; i < N; i += 2)
        kept += size_of(i);
    int total = atomic_load_explicit(&in_use, memory_order_relaxed);
    assert(total == kept);
    return 0;
}
