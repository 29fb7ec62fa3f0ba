// Both stores set the flag, and a reader of the second learns less than one of the first.
// expect: sc=verified rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int payload, flag;

static void *writer(void *arg)
{
    atomic_store_explicit(&payload, 7, memory_order_relaxed);
    atomic_store_explicit(&flag, 1, memory_order_release);
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
    return NULL;
}

static void *reader(void *arg)
{
    if (atomic_load_explicit(&flag, memory_order_acquire))
        assert(atomic_load_explicit(&payload, memory_order_relaxed) == 7);
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, writer, NULL);
    pthread_create(&t[1], NULL, reader, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    return 0;
}
