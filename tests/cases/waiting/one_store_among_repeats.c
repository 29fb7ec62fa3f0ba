// However often the loop stores 0, the one store of 1 cannot be read before and after a 0.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int x, stop;

static void *clearer(void *arg)
{
    while (!atomic_load_explicit(&stop, memory_order_relaxed))
        atomic_store_explicit(&x, 0, memory_order_relaxed);
    return NULL;
}

static void *setter(void *arg)
{
    atomic_store_explicit(&x, 1, memory_order_relaxed);
    atomic_store_explicit(&stop, 1, memory_order_relaxed);
    return NULL;
}

static void *watcher(void *arg)
{
    int seen = 0;
    for (int i = 0; i < 3; i++)
        seen = 10 * seen + atomic_load_explicit(&x, memory_order_relaxed);
    assert(seen != 101);
    return NULL;
}

int main(void)
{
    pthread_t t[3];
    pthread_create(&t[0], NULL, clearer, NULL);
    pthread_create(&t[1], NULL, setter, NULL);
    pthread_create(&t[2], NULL, watcher, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(t[i], NULL);
    return 0;
}
