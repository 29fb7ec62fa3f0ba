// The thread that could end the wait is held up by the section.
// expect: sc=livelock
#include <pthread.h>
#include <stdatomic.h>
void __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);
static atomic_int flag;

static void *setter(void *arg)
{
    flag = 1;
    return arg;
}

static void *waiter(void *arg)
{
    __VERIFIER_atomic_begin();
    while (!flag) { // BUG
    }
    __VERIFIER_atomic_end();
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
