// The reader is after the write unless it comes just before the release.
// expect: sc=data-race tso=data-race rc11=data-race
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ready, done;
static int data;

static void *writer(void *arg)
{
    data = 1;
    atomic_store_explicit(&ready, 1, memory_order_relaxed);
    atomic_store_explicit(&done, 1, memory_order_release);
    return arg;
}

static void *reader(void *arg)
{
    while (!atomic_load_explicit(&ready, memory_order_relaxed)) {}
    (void)atomic_load_explicit(&done, memory_order_acquire);
    return (void *)(long)data;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, writer, NULL);
    pthread_create(&threads[1], NULL, reader, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
