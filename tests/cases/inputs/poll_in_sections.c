// A lap with a section in it is a stutter.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
static int flag;

int __VERIFIER_atomic_test_and_set(void)
{
    if (flag)
        return 1;
    flag = 1;
    return 0;
}

void __VERIFIER_atomic_clear(void)
{
    flag = 0;
}

static int total;

static void *worker(void *arg)
{
    while (__VERIFIER_atomic_test_and_set()) {
    }
    total++;
    __VERIFIER_atomic_clear();
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, worker, NULL);
    pthread_create(&t[1], NULL, worker, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
    assert(total == 2);
}
