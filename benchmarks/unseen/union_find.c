/* Lock-free union-find with path halving.
 * N is the number of threads; each unites two neighbours in a ring of N elements.
 * Asserts that one set is left, and that exactly N - 1 unions joined two sets.
 * -DBUG links a root with a store instead of a compare-and-swap.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#ifndef N
#define N 3
#endif

static atomic_int parents[N];
static int has_joined[N];

static int find(int element)
{
    for (int parent; (parent = atomic_load(&parents[element])) != element;) {
        int above = atomic_load(&parents[parent]);

        if (above != parent)
            atomic_compare_exchange_strong(&parents[element], &parent, above);
        element = above;
    }
    return element;
}

static int unite(int a, int b)
{
    while ((a = find(a)) != (b = find(b))) {
        int low = a < b ? a : b, high = a < b ? b : a;

#ifdef BUG
        atomic_store(&parents[high], low);
        return 1;
#else
        if (atomic_compare_exchange_strong(&parents[high], &high, low))
            return 1;
#endif
    }
    return 0;
}

static void *worker(void *arg)
{
    int id = (int)(intptr_t)arg;

    has_joined[id] = unite(id, (id + 1) % N);
    return NULL;
}

int main(void)
{
    pthread_t t[N];
    int joins = 0;

    for (int i = 0; i < N; i++)
        atomic_init(&parents[i], i);
    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, worker, (void *)(intptr_t)i);
    for (int i = 0; i < N; i++) {
        pthread_join(t[i], NULL);
        joins += has_joined[i];
    }
    for (int i = 0; i < N; i++)
        assert(find(i) == 0);
    assert(joins == N - 1);
    return 0;
}
