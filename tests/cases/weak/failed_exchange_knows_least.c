// Failing on the older of two stores leaves the load after it free to read that again.
// expect: sc=verified rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int x, ready;

static void *writer(void *arg)
{
    atomic_store_explicit(&x, 1, memory_order_relaxed);
    atomic_store_explicit(&x, 2, memory_order_relaxed);
    atomic_store_explicit(&ready, 1, memory_order_relaxed);
    return NULL;
}

static void *reader(void *arg)
{
    int expected = 3;
    if (atomic_load_explicit(&ready, memory_order_relaxed) &&
        !atomic_compare_exchange_strong_explicit(&x, &expected, 4, memory_order_relaxed, memory_order_relaxed))
        assert(atomic_load_explicit(&x, memory_order_relaxed) == 2);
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
