// expect: sc=assertion
// flags: --engine search
// The search has a bug in hand before it meets the other thread's input, which is too wide for it.
#include <assert.h>
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int progress;
static atomic_long result;

static void *guess(void *arg)
{
    assert(plait_choose(0, 999) * 7 + progress != 777 * 7);
    return arg;
}

static void *work(void *arg)
{
    for (int i = 1; i < 40; i++)
        progress = i * 10000;
    result = plait_choose(0, 1000000000);
    return arg;
}

int main(void)
{
    pthread_t guesser, worker;
    pthread_create(&guesser, NULL, guess, NULL);
    pthread_create(&worker, NULL, work, NULL);
    long seen = result;
    assert(seen * seen != 2);
    pthread_join(guesser, NULL);
    pthread_join(worker, NULL);
    return 0;
}
