// A value in the middle of those is not lost.
// expect: sc=assertion tso=assertion rc11=assertion
// flags: --no-warmup
#include <assert.h>
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>
int __VERIFIER_nondet_int(void);
static atomic_int total;

static void *adder(void *arg)
{
    int amount = __VERIFIER_nondet_int();
    plait_assume(amount >= -2 && amount < 3);
    total += amount;
    return arg;
}

int main(void)
{
    pthread_t t[1];
    pthread_create(&t[0], NULL, adder, NULL);
    for (int i = 0; i < 1; i++)
        pthread_join(t[i], NULL);
    assert(total != 1); // BUG
}
