// One value leaves the loop, so it is no livelock, whichever value that is.
// expect: sc=verified tso=verified rc11=verified
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>
static atomic_int never;

static void *waiter(void *arg)
{
    while (!never && plait_choose(0, 2) != (long)arg) {
    }
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, waiter, NULL);
    pthread_create(&t[1], NULL, waiter, (void *)2);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
