// An access through a pointer that no run has followed also waits for the section.
// expect: sc=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
void __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);
static atomic_int values[3], which;

static void *flipper(void *arg)
{
    __VERIFIER_atomic_begin();
    for (int i = 0; i < 3; i++)
        values[i] = 1;
    for (int i = 0; i < 3; i++)
        values[i] = 0;
    __VERIFIER_atomic_end();
    return arg;
}

static void *mover(void *arg)
{
    which = 1;
    which = 2;
    return arg;
}

static void *looker(void *arg)
{
    assert(values[which] == 0);
    return arg;
}

int main(void)
{
    pthread_t t[3];
    pthread_create(&t[0], NULL, flipper, NULL);
    pthread_create(&t[1], NULL, mover, NULL);
    pthread_create(&t[2], NULL, looker, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(t[i], NULL);
}
