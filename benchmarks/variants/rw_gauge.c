/* A lossy gauge with a ceiling: unlocked read, test and write.
 * N is the number of threads; each raises the gauge by 1, 2 or 3 if that fits. Updates may
 * be lost. Asserts that the gauge rose and stayed under the ceiling.
 * -DBUG adds to the current level instead of the one that was tested.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

#define CEILING N

static atomic_int gauge;

static void *worker(void *arg)
{
    int amount = 1 + (int)(intptr_t)arg % 3;
    int level = atomic_load_explicit(&gauge, memory_order_relaxed);

    if (level + amount <= CEILING) {
#ifdef BUG
        atomic_fetch_add_explicit(&gauge, amount, memory_order_relaxed);
#else
        atomic_store_explicit(&gauge, level + amount, memory_order_relaxed);
#endif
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
    int level = atomic_load_explicit(&gauge, memory_order_relaxed);
    assert(1 <= level && level <= CEILING);
    return 0;
}
