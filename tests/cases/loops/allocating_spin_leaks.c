// A retry that keeps the block it made is no stutter.
// expect: sc=incomplete tso=incomplete rc11=incomplete
// flags: --unroll 4
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static _Atomic(int *) slot;

static void *offer(void *arg)
{
    for (;;) {
        int *item = malloc(sizeof *item), *empty = NULL;
        *item = (int)(long)arg;
        if (atomic_compare_exchange_strong(&slot, &empty, item))
            return NULL;
    }
}

int main(void)
{
    pthread_t t[2];
    int sum = 0;
    for (long i = 0; i < 2; i++)
        pthread_create(&t[i], NULL, offer, (void *)(i + 1));
    for (int i = 0; i < 2; i++) {
        int *item;
        while (!(item = atomic_exchange(&slot, NULL)))
            ;
        sum += *item;
        free(item);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    assert(sum == 3);
    return 0;
}
