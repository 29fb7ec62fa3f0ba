// The failure needs different values in three laps of a wait.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>
static atomic_int done;

static void *setter(void *arg)
{
    done = 1;
    return arg;
}

static void *waiter(void *arg)
{
    unsigned seen = 0;
    while (!done)
        seen |= 1u << plait_choose(0, 2);
    assert(seen != 7); // BUG
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, setter, NULL);
    pthread_create(&t[1], NULL, waiter, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
