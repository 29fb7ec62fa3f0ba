// An assumption leaves five values, and two classes that stop.
// expect: sc=verified tso=verified rc11=verified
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
    pthread_t t[2];
    pthread_create(&t[0], NULL, adder, NULL);
    pthread_create(&t[1], NULL, adder, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    assert(total >= -4 && total <= 4);
}
