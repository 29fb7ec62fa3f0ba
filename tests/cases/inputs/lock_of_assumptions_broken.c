// Without the prefix, the test and the set are two steps.
// expect: sc=assertion
// flags: --no-races
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
void __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);
static int mutex, inside;

void assume_abort_if_not(int condition)
{
    if (!condition)
        abort();
}

void __VERIFIER_atomic_set(int value)
{
    __VERIFIER_atomic_begin();
    mutex = value;
    __VERIFIER_atomic_end();
}

void acquire(void)
{
    assume_abort_if_not(mutex == 0);
    __VERIFIER_atomic_set(1);
}

static void *worker(void *arg)
{
    acquire();
    assert(++inside == 1); // BUG
    inside--;
    mutex = 0;
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, worker, NULL);
    pthread_create(&t[1], NULL, worker, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
