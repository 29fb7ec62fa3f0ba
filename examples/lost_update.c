// Two increments that are a load and a store each. docs/example.md follows this through plait.
// expect: sc=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
atomic_int x;

static void *add(void *p)
{
    x = x + 1;
    return p;
}

int main(void)
{
    pthread_t t;
    pthread_create(&t, 0, add, 0);
    add(0);
    pthread_join(t, 0);
    assert(x == 2);
}
