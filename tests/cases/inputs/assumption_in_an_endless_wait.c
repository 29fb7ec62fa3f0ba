// The run that shows the livelock has to keep to the assumption in each lap.
// expect: sc=livelock tso=livelock rc11=livelock
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>
static atomic_int never;

static void *waiter(void *arg)
{
    while (!never) // BUG
        plait_assume(plait_choose(0, 3) == 2);
    return arg;
}

int main(void)
{
    pthread_t t[1];
    pthread_create(&t[0], NULL, waiter, NULL);
    for (int i = 0; i < 1; i++)
        pthread_join(t[i], NULL);
}
