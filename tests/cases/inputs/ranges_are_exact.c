// No value outside a range is ever chosen, be it small, wide, or decided by another input.
// expect: sc=verified tso=verified rc11=verified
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
    long small = plait_choose(-3, 2), wide = plait_choose(-5000, 70000);
    long high = limit, varying = plait_choose(1, high), nested = plait_choose(wide, 80000);
    assert(small >= -3 && small <= 2 && wide >= -5000 && wide <= 70000);
    assert(varying >= 1 && varying <= high && nested >= wide && nested <= 80000);
    assert(plait_choose(7, 7) == 7);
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
