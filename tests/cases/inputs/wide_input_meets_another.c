// A test against another input, or against memory, has no fixed classes.
// expect: sc=assertion tso=assertion rc11=assertion
// flags: --no-warmup
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
int __VERIFIER_nondet_int(void);
static atomic_int limit;

static void *setter(void *arg)
{
    limit = 70000;
    return arg;
}

static void *tester(void *arg)
{
    int first = __VERIFIER_nondet_int(), second = __VERIFIER_nondet_int();
    if (first > 5)
        assert(first != limit + 1 || second != first - 3); // BUG
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, setter, NULL);
    pthread_create(&t[1], NULL, tester, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
