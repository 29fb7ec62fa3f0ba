// The writer has passed nothing on, and never will.
// expect: sc=data-race tso=data-race rc11=data-race
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ready, seen;
static int data;

static void *writer(void *arg)
{
    data = 1;
    atomic_store_explicit(&ready, 1, memory_order_relaxed);
    while (!atomic_load_explicit(&seen, memory_order_relaxed)) {}
    return arg;
}

static void *reader(void *arg)
{
    while (!atomic_load_explicit(&ready, memory_order_relaxed)) {}
    long copy = data;
    atomic_store_explicit(&seen, 1, memory_order_relaxed);
    return (void *)copy;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, writer, NULL);
    pthread_create(&threads[1], NULL, reader, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
