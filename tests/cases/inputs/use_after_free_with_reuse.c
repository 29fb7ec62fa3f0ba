// A stale pointer is still found where addresses come back.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
// flags: --reuse-addresses
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
static atomic_int *_Atomic shared;

static void *reader(void *arg)
{
    atomic_int *seen = shared;
    if (seen)
        atomic_load(seen); // BUG
    return arg;
}

static void *remover(void *arg)
{
    free(atomic_exchange(&shared, NULL));
    return arg;
}

int main(void)
{
    shared = calloc(1, sizeof(int));
    pthread_t t[2];
    pthread_create(&t[0], NULL, reader, NULL);
    pthread_create(&t[1], NULL, remover, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
