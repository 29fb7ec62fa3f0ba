// Only the solver can find the one value, which passes through two threads and their cells.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <limits.h>
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>
static _Atomic long first, second;

static void *writer(void *arg)
{
    first = plait_choose(LONG_MIN, LONG_MAX);
    return arg;
}

static void *relay(void *arg)
{
    second = first ^ 0x5555;
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, writer, NULL);
    pthread_create(&t[1], NULL, relay, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    assert(second != 0x123456789abcdef); // BUG
}
