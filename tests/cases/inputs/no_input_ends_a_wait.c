// No value leaves the loop.
// expect: sc=livelock tso=livelock rc11=livelock
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>
static atomic_int never;

static void *waiter(void *arg)
{
    while (!never && plait_choose(0, 2) != 3) { // BUG
    }
    return arg;
}

int main(void)
{
    pthread_t t[1];
    pthread_create(&t[0], NULL, waiter, NULL);
    for (int i = 0; i < 1; i++)
        pthread_join(t[i], NULL);
}
