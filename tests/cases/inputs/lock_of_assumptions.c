// SV-COMP's way to write a lock, with nested sections and an unlock outside them.
// expect: sc=verified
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

void __VERIFIER_atomic_acquire(void)
{
    assume_abort_if_not(mutex == 0);
    __VERIFIER_atomic_set(1);
}

static void *worker(void *arg)
{
    __VERIFIER_atomic_acquire();
    assert(++inside == 1);
    inside--;
    mutex = 0;
    return arg;
}

int main(void)
{
    pthread_t t[3];
    pthread_create(&t[0], NULL, worker, NULL);
    pthread_create(&t[1], NULL, worker, NULL);
    pthread_create(&t[2], NULL, worker, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(t[i], NULL);
}
