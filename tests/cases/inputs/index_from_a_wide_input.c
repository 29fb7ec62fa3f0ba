// A wide input that gives few addresses is proved.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
unsigned __VERIFIER_nondet_uint(void);
static atomic_int slots[4];

static void *adder(void *arg)
{
    slots[__VERIFIER_nondet_uint() % 4]++;
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, adder, NULL);
    pthread_create(&t[1], NULL, adder, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    assert(slots[0] + slots[1] + slots[2] + slots[3] == 2);
}
