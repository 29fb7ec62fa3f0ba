// A wide input that no goal depends on does not keep the search from proving the loop.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>
unsigned __VERIFIER_nondet_uint(void);
static atomic_int done;

static void *setter(void *arg)
{
    done = 1;
    return arg;
}

static void *waiter(void *arg)
{
    while (!done)
        __VERIFIER_nondet_uint();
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
