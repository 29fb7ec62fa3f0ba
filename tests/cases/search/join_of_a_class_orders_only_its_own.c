// expect: sc=data-race
// Joining two like threads orders their reads before main's write, but not that of a third.
#include <pthread.h>
#include <stdatomic.h>

static atomic_int has_read, was_early, sum;
static int data;

static void *add(void *arg)
{
    atomic_fetch_add_explicit(&sum, data, memory_order_relaxed);
    if (atomic_load_explicit(&has_read, memory_order_relaxed))
        atomic_store_explicit(&was_early, 1, memory_order_relaxed);
    return arg;
}

static void *look(void *arg)
{
    atomic_store_explicit(&has_read, data + 1, memory_order_relaxed);
    return arg;
}

int main(void)
{
    pthread_t first, second, third;
    pthread_create(&first, NULL, add, NULL);
    pthread_create(&second, NULL, add, NULL);
    pthread_create(&third, NULL, look, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    if (atomic_load_explicit(&was_early, memory_order_relaxed))
        data = 1;
    pthread_join(third, NULL);
    return 0;
}
