// The first lap only tests the input, and a later one uses what it has handed on.
// expect: sc=assertion tso=assertion rc11=assertion
// flags: --no-warmup
#include <assert.h>
#include <plait.h>
#include <pthread.h>
#include <stdatomic.h>
int __VERIFIER_nondet_int(void);
static atomic_int done, seen;

static void *setter(void *arg)
{
    done = 1;
    return arg;
}

static void *waiter(void *arg)
{
    int now = __VERIFIER_nondet_int(), before = 0, older = 0;
    plait_assume(now > 1000 && now < 1010);
    while (!done) {
        seen = older;
        older = before;
        before = now;
        now = 0;
        plait_choose(0, 0);
    }
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, setter, NULL);
    pthread_create(&t[1], NULL, waiter, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    assert(seen != 1005); // BUG
}
