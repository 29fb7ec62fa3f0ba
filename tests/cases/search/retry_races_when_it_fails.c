// Only an attempt that fails reads the note without having acquired it.
// expect: sc=data-race tso=data-race rc11=data-race
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int top;
static int note;

static void *publish(void *arg)
{
    note = 1;
    atomic_store_explicit(&top, 1, memory_order_release);
    return arg;
}

static void *claim(void *arg)
{
    int seen, copy;
    do {
        seen = atomic_load_explicit(&top, memory_order_acquire);
        copy = note;
    } while (!atomic_compare_exchange_strong(&top, &seen, copy + 2));
    return arg;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, publish, NULL);
    pthread_create(&threads[1], NULL, claim, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
