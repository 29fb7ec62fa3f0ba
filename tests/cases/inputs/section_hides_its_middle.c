// Under SC no access comes between those of a section. Other models only keep sections apart.
// expect: sc=verified tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
void __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);
static atomic_int value;

static void *flipper(void *arg)
{
    __VERIFIER_atomic_begin();
    value = 1;
    value = 0;
    __VERIFIER_atomic_end();
    return arg;
}

static void *looker(void *arg)
{
    assert(value == 0); // BUG
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, flipper, NULL);
    pthread_create(&t[1], NULL, looker, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
