// Where races do not end the check, an increment can be lost.
// expect: sc=assertion tso=assertion rc11=assertion
// flags: --no-races
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static int sum;

static void *add(void *arg)
{
    sum++;
    return arg;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, add, NULL);
    pthread_create(&threads[1], NULL, add, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert(sum == 2);
}
