// No branch tells the schedules apart: only the order of two stores does.
// expect: sc=leak tso=leak rc11=leak
// flags: --leaks --no-warmup
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
static void *_Atomic kept;

static void *clearer(void *arg)
{
    atomic_store_explicit(&kept, NULL, memory_order_relaxed);
    return arg;
}

static void *maker(void *arg)
{
    atomic_store_explicit(&kept, malloc(4), memory_order_relaxed); // BUG
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, clearer, NULL);
    pthread_create(&t[1], NULL, maker, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
