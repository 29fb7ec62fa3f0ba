/* Long sequential setup on the heap, then three short searches.
 * N is the number of records in a sorted index that main builds. Three threads each look up
 * one record by bisection and raise a shared maximum to its position. Asserts the maximum.
 * -DBUG raises the maximum with a store instead of a compare-and-swap.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef N
#define N 3
#endif

#define SEARCHERS 3

static unsigned *offsets;
static atomic_int furthest = -1;

static int position_of(unsigned offset)
{
    int low = 0, high = N - 1;

    while (low < high) {
        int middle = low + (high - low) / 2;

        if (offsets[middle] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void *searcher(void *arg)
{
    int position = position_of((unsigned)(uintptr_t)arg);

    for (;;) {
        int known = atomic_load(&furthest);

        if (known >= position)
            return NULL;
#ifdef BUG
        atomic_store(&furthest, position);
#else
        if (atomic_compare_exchange_strong(&furthest, &known, position))
            return NULL;
#endif
    }
}

int main(void)
{
    pthread_t t[SEARCHERS];
    unsigned end = 0, noise = 1;

    offsets = malloc(N * sizeof *offsets);
    for (int i = 0; i < N; i++) {
        offsets[i] = end;
        noise = noise * 1664525u + 1013904223u;
        end += 1 + (noise >> 28);
    }
    for (int i = 0; i < SEARCHERS; i++) {
        unsigned wanted = offsets[(N - 1) * i / (SEARCHERS - 1)];

        pthread_create(&t[i], NULL, searcher, (void *)(uintptr_t)wanted);
    }
    for (int i = 0; i < SEARCHERS; i++)
        pthread_join(t[i], NULL);
    int reached = atomic_load(&furthest);
    assert(reached == N - 1);
    free(offsets);
    return 0;
}
