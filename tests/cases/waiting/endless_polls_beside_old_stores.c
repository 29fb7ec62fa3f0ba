// Only an old store could end the wait, and stores become visible at last.
// expect: sc=livelock rc11=livelock
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int lock, open = 1, closed;

static void *closer(void *arg)
{
    atomic_store_explicit(&open, 0, memory_order_relaxed);
    atomic_store_explicit(&closed, 1, memory_order_relaxed);
    atomic_load_explicit(&lock, memory_order_relaxed);
    return NULL;
}

static void *poller(void *arg)
{
    while (!atomic_load_explicit(&closed, memory_order_relaxed)) {}
    do {
        atomic_store_explicit(&lock, 1, memory_order_relaxed);
        atomic_store_explicit(&lock, 0, memory_order_relaxed);
    } while (!atomic_load_explicit(&open, memory_order_relaxed));
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, closer, NULL);
    pthread_create(&t[1], NULL, poller, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    return 0;
}
