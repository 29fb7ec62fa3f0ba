// Live blocks differ, calloc still clears, and a free comes before the next owner's accesses.
// expect: sc=verified tso=verified rc11=verified
// flags: --reuse-addresses --leaks
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static void *worker(void *arg)
{
    int *one = calloc(1, sizeof *one);
    assert(*one == 0);
    *one = 1;
    free(one);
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
