// A loop that tries again ends once the failures are used up.
// expect: sc=verified tso=verified rc11=verified
// flags: --allocation-failures 3 --leaks
#include <pthread.h>
#include <stdlib.h>

static void *worker(void *arg)
{
    int *block;
    while (!(block = malloc(sizeof *block))) {
    }
    *block = 1;
    free(block);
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
