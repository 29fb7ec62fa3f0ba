// The waiter spins for ever only if it looks between the two stores.
// expect: sc=livelock tso=livelock rc11=livelock
#include <pthread.h>
#include <stdatomic.h>

static atomic_int phase;

static void *advance(void *arg)
{
    phase = 1;
    phase = 2;
    return arg;
}

static void *wait_for_next(void *arg)
{
    int goal = 2 + (phase == 1);
    while (phase < goal) {}
    return arg;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, wait_for_next, NULL);
    pthread_create(&threads[1], NULL, advance, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
