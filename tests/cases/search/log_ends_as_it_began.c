// The last store to a result has the value that it had at first.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int result;

static void *set(void *arg)
{
    result = (int)(long)arg;
    return arg;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, set, (void *)1);
    pthread_create(&threads[1], NULL, set, (void *)0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert(result == 1);
}
