// The range depends on the schedule, and only its highest value fails.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>
static atomic_long limit = 2;

static void *raiser(void *arg)
{
    limit = 20;
    return arg;
}

static void *chooser(void *arg)
{
    assert(plait_choose(1, limit) != 20); // BUG
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, raiser, NULL);
    pthread_create(&t[1], NULL, chooser, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
