// Freeing one block leaves what another holds.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int *kept, *_Atomic offered;

static void *count(void *arg)
{
    ++*kept;
    return arg;
}

static void *take(void *arg)
{
    atomic_int *block = atomic_exchange(&offered, NULL);
    if (block) {
        int seen = *kept;
        free(block);
        assert(*kept >= seen);
    }
    return arg;
}

int main(void)
{
    kept = calloc(1, sizeof *kept);
    offered = calloc(1, sizeof *offered);
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, take, NULL);
    pthread_create(&threads[1], NULL, take, NULL);
    pthread_create(&threads[2], NULL, count, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}
