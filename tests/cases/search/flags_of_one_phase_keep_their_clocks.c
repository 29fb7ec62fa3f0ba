// expect: sc=data-race
// Two flags that are in use at once keep their own clocks: only the first carries the write.
#include <pthread.h>
#include <stdatomic.h>

static atomic_int sent, other, go;
static int data;

static void *write_data(void *arg)
{
    atomic_store_explicit(&other, 1, memory_order_release);
    data = 1;
    atomic_store_explicit(&sent, 1, memory_order_release);
    return arg;
}

static void *relay(void *arg)
{
    if (atomic_load_explicit(&sent, memory_order_acquire))
        atomic_store_explicit(&go, 1, memory_order_relaxed);
    return arg;
}

static void *read_data(void *arg)
{
    if (atomic_load_explicit(&go, memory_order_relaxed) &&
        atomic_load_explicit(&other, memory_order_acquire))
        data = 2;
    return arg;
}

int main(void)
{
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, read_data, NULL);
    pthread_create(&threads[1], NULL, relay, NULL);
    pthread_create(&threads[2], NULL, write_data, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
