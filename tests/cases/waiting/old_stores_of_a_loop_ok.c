// However many laps the watcher sees, none comes after the last store.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef LAPS
#define LAPS 0 // no limit
#endif

static atomic_int light, done, stop;

static void *blinker(void *arg)
{
    int laps = 0;
    do {
        atomic_store_explicit(&light, 1, memory_order_relaxed);
        atomic_store_explicit(&light, 2, memory_order_relaxed);
    } while (!atomic_load_explicit(&stop, memory_order_relaxed) && (!LAPS || ++laps < LAPS));
    atomic_store_explicit(&light, 3, memory_order_relaxed);
    atomic_store_explicit(&done, 1, memory_order_relaxed);
    return NULL;
}

static void *watcher(void *arg)
{
    atomic_store_explicit(&stop, 1, memory_order_relaxed);
    while (!atomic_load_explicit(&done, memory_order_relaxed)) {}
    int seen = 0;
    for (int i = 0; i < 2; i++)
        seen = 10 * seen + atomic_load_explicit(&light, memory_order_relaxed);
    assert(seen != 31 && seen != 32);
    return NULL;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, blinker, NULL);
    pthread_create(&t[1], NULL, watcher, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    return 0;
}
